package main

import (
	"fmt"
	"os"
	"regexp"
	"runtime"
	"runtime/debug"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

func describeMachine() string {
	return fmt.Sprintf("%d cores of %s, Linux, %s", runtime.NumCPU(), readProcField("/proc/cpuinfo", "model name"), runtime.Version())
}

// getCPUTime is the user and system time of all the threads of a running process.
func (p *process) getCPUTime() time.Duration {
	clock := int32(^p.cmd.Process.Pid<<3 | 2) // as clock_getcpuclockid(3) gives it
	var cpuTime unix.Timespec
	panicOnError(unix.ClockGettime(clock, &cpuTime))
	return time.Duration(cpuTime.Nano())
}

// getPeakMB is the most memory that a running process has held.
func (p *process) getPeakMB() float64 {
	return convertToMegabytes(must(strconv.ParseFloat(readProcField(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid), "VmHWM"), 64)))
}

// getFinalPeakMB is getPeakMB for a process that has ended.
func getFinalPeakMB(state *os.ProcessState) float64 {
	return convertToMegabytes(float64(state.SysUsage().(*syscall.Rusage).Maxrss))
}

// resetOwnPeakMemory keeps the driver's peak out of getFinalPeakMB, as a child inherits it.
func resetOwnPeakMemory() {
	debug.FreeOSMemory()
	panicOnError(os.WriteFile("/proc/self/clear_refs", []byte("5"), 0))
}

func convertToMegabytes(kibibytes float64) float64 { return kibibytes * 1024 / 1e6 }

func readProcField(path, name string) string {
	match := regexp.MustCompile(`(?m)^` + name + `\s*:\s*(.*?)( kB)?$`).FindSubmatch(must(os.ReadFile(path)))
	if match == nil {
		return "an unnamed processor"
	}
	return string(match[1])
}
