//go:build linux

package resilience

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended"
	"inventory-mcp/app/extended/importer"
	"inventory-mcp/tests/harness"
	"inventory-mcp/tests/ledgertest"
)

const token = "a-token-for-the-soak"

func TestMixedLoadLeaksNoResources(t *testing.T) {
	file := newFlourLedger(t)
	file.withServices(func(services *extended.Services) {
		_, err := services.Importer.ImportSheet(t.Context(), ledgertest.GenerateSheet(40, 90, 1, today), importer.Options{})
		require.NoError(t, err)
	})
	server := file.newCommand("serve", "--allow-proposals", "--rate-limit", "1000000").
		WithEnv("INVENTORY_MCP_TOKEN="+token, "INVENTORY_MCP_TOKEN_SCOPE=propose").Listen(t, harness.HTTP)
	// The ledger opens a few connections as load needs them, each with two files.
	maxFileCount := countOpenFiles(t, server) + 30

	const intervalCount = 4
	var residentSizes [intervalCount]int
	for i := range intervalCount {
		end := time.Now().Add(*soakDuration / intervalCount)
		repeatUntilEnd := func(job func(*testing.T, int)) func(*testing.T) {
			return func(t *testing.T) {
				for iteration := 0; !t.Failed() && (iteration == 0 || time.Now().Before(end)); iteration++ {
					job(t, iteration)
				}
			}
		}
		runConcurrently(t,
			repeatUntilEnd(func(t *testing.T, iteration int) { sendMixedCalls(t, server, iteration) }),
			repeatUntilEnd(func(t *testing.T, _ int) { resetStreams(t, server) }),
			repeatUntilEnd(func(t *testing.T, _ int) { sendSlowRequests(t, server) }),
			repeatUntilEnd(func(t *testing.T, iteration int) {
				file.newCommand("record", "receipt", "SKU"+strconv.Itoa(iteration%40), "1").Output(t)
				time.Sleep(200 * time.Millisecond)
			}),
		)
		http.DefaultClient.CloseIdleConnections()
		require.Eventually(t, func() bool { return countOpenFiles(t, server) <= maxFileCount }, harness.Timeout, 20*time.Millisecond)
		residentSizes[i] = getResidentKB(t, server)
		t.Logf("interval %d: %d KB resident, %d open files", i+1, residentSizes[i], countOpenFiles(t, server))
	}
	// A short run ends before the heap and the caches have reached their working size.
	if *soakDuration >= time.Minute {
		assert.Less(t, residentSizes[intervalCount-1], residentSizes[0]*13/10)
	}

	require.NoError(t, server.Cmd.Process.Signal(syscall.SIGQUIT))
	server.WaitFor(`rflags|\nfault `)
	goroutineCount := len(regexp.MustCompile(`(?m)^goroutine \d+ `).FindAllString(server.GetLog(), -1))
	gcWorkerCount := strings.Count(server.GetLog(), "\nruntime.gcBgMarkWorker(")
	t.Logf("%d goroutines", goroutineCount)
	assert.Less(t, goroutineCount-gcWorkerCount, 25)
	file.requireConsistent()
}

func sendMixedCalls(t *testing.T, server *harness.Process, iteration int) {
	route := harness.Route{Transport: harness.HTTP, Protocol: []string{harness.Legacy, harness.Modern}[iteration%2], Token: token}
	if iteration%3 == 0 {
		route = harness.Route{Transport: harness.SSE, Protocol: harness.Legacy, Token: token}
	}
	session := server.Connect(t, route)
	defer session.Close()
	name := fmt.Sprintf(`{"name":"SKU%d"`, iteration%40)
	for _, tool := range []string{"get_stock", "get_product", "list_movements", "get_consumption", "get_reorder_point", "compare_policies"} {
		assert.NotContains(t, session.Call(tool, name+"}"), `"error"`)
	}
	assert.Contains(t, session.Call("propose_order", name+`,"packs":1}`), "pending")
	assert.Contains(t, session.Call("plan_orders", `{}`), "orders")
	assert.Contains(t, session.Call("get_stock", fmt.Sprintf(`{"name":"nothing %d"}`, time.Now().UnixNano())), "product_not_found")
	assert.Contains(t, session.CallExpectingError("get_stock", `{"name":7}`), "string")
}

func sendRawRequest(t *testing.T, server *harness.Process, line, rest string) net.Conn {
	host := strings.TrimPrefix(server.URL, "http://")
	conn, err := net.Dial("tcp", host)
	require.NoError(t, err)
	_, err = fmt.Fprintf(conn, "%s HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\n%s", line, host, token, rest)
	require.NoError(t, err)
	return conn
}

// resetStreams opens SSE streams, and closes each with a TCP reset.
func resetStreams(t *testing.T, server *harness.Process) {
	for range 10 {
		conn := sendRawRequest(t, server, "GET /sse", "\r\n")
		status, err := bufio.NewReader(conn).ReadString('\n')
		require.NoError(t, err)
		require.Contains(t, status, "200")
		require.NoError(t, conn.(*net.TCPConn).SetLinger(0))
		require.NoError(t, conn.Close())
	}
	time.Sleep(50 * time.Millisecond)
}

// sendSlowRequests sends incomplete headers, an incomplete body, and a third request one byte at a time.
func sendSlowRequests(t *testing.T, server *harness.Process) {
	const call = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`
	headers := fmt.Sprintf("Content-Type: application/json\r\nConnection: close\r\nContent-Length: %d\r\n\r\n", len(call))
	defer sendRawRequest(t, server, "POST /mcp", "Content-Ty").Close()
	defer sendRawRequest(t, server, "POST /mcp", headers+call[:9]).Close()
	conn := sendRawRequest(t, server, "POST /mcp", headers)
	defer conn.Close()
	for _, character := range []byte(call) {
		time.Sleep(5 * time.Millisecond)
		_, err := conn.Write([]byte{character})
		require.NoError(t, err)
	}
	response, err := io.ReadAll(conn)
	require.NoError(t, err)
	assert.Contains(t, string(response), "get_stock")
}

func countOpenFiles(t *testing.T, server *harness.Process) int {
	descriptors, err := os.ReadDir(fmt.Sprintf("/proc/%d/fd", server.Cmd.Process.Pid))
	require.NoError(t, err)
	return len(descriptors)
}

func getResidentKB(t *testing.T, server *harness.Process) (size int) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", server.Cmd.Process.Pid))
	require.NoError(t, err)
	_, line, _ := strings.Cut(string(status), "VmRSS:")
	_, err = fmt.Sscan(line, &size)
	require.NoError(t, err)
	return size
}
