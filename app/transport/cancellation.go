package transport

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/mcp"
)

// sessionKey identifies one client. Request IDs are unique only within it.
type sessionKey struct {
	principal Principal
	id        string
}

// activeCall is a message that is being handled.
type activeCall struct {
	session sessionKey
	message []byte
	// cancel is nil under stdio, where mcp-go cancels the call's context.
	cancel context.CancelFunc
	// isCancelled is true if the client has cancelled the request, which must then get no response.
	isCancelled atomic.Bool
}

// callRegistry matches notifications/cancelled to the active calls. It decodes their IDs only when one arrives.
type callRegistry struct {
	mutex sync.Mutex
	calls []*activeCall
}

func (r *callRegistry) addCall(call *activeCall) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.calls = append(r.calls, call)
}

func (r *callRegistry) removeCall(call *activeCall) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	index := slices.Index(r.calls, call)
	r.calls = slices.Delete(r.calls, index, index+1)
}

// applyCancellation reports whether message is a cancellation, and if so cancels the call of session that it names.
func (r *callRegistry) applyCancellation(session sessionKey, message []byte) bool {
	notification := parseEnvelope(message, `cancelled"`)
	if notification.Method != string(mcp.MethodNotificationCancelled) || !notification.ID.IsNil() || notification.Params.RequestID.IsNil() {
		return false
	}
	r.mutex.Lock()
	calls := slices.Clone(r.calls)
	r.mutex.Unlock()
	for _, call := range calls {
		if call.session == session && parseEnvelope(call.message, "").ID.String() == notification.Params.RequestID.String() {
			if call.isCancelled.Store(true); call.cancel != nil {
				call.cancel()
			}
		}
	}
	return true
}
