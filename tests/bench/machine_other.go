//go:build !linux

package main

import (
	"os"
	"time"
)

const needsLinux = "the benchmarks read CPU time and memory as Linux reports them"

func describeMachine() string                 { panic(needsLinux) }
func (*process) getCPUTime() time.Duration    { panic(needsLinux) }
func (*process) getPeakMB() float64           { panic(needsLinux) }
func getFinalPeakMB(*os.ProcessState) float64 { panic(needsLinux) }
func resetOwnPeakMemory()                     { panic(needsLinux) }
