package httpserver

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"time"
)

// Serve serves handler until ctx is cancelled, and then returns nil. Requests in flight
// have shutdownTimeout to finish. After that, their contexts are cancelled and their connections closed.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler, shutdownTimeout time.Duration) error {
	requestContext, cancelRequests := context.WithCancel(context.WithoutCancel(ctx))
	defer cancelRequests()
	server := &http.Server{
		Handler:           handler,
		BaseContext:       func(net.Listener) context.Context { return requestContext },
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       30 * time.Second,
		WriteTimeout:      2 * time.Minute,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
	}
	serveError := make(chan error, 1)
	go func() { serveError <- server.Serve(listener) }()
	select {
	case err := <-serveError:
		return err
	case <-ctx.Done():
	}
	shutdownContext, cancel := context.WithTimeout(requestContext, shutdownTimeout)
	defer cancel()
	if server.Shutdown(shutdownContext) != nil {
		_ = server.Close() // The listener is already closed, so there is no error to report.
	}
	return nil
}

// RejectRequest sends an error and closes the connection. On a connection
// that stays open, net/http would read the request's body before it replied.
func RejectRequest(w http.ResponseWriter, status int, message string) {
	w.Header().Set("Connection", "close")
	http.Error(w, message, status)
}
