package transport

import (
	"fmt"
	"net/http"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// rateLimiter has a token bucket for each principal. Failed authentications use no bucket, so they cannot block a client.
type rateLimiter struct {
	requestsPerSecond int

	mutex   sync.Mutex
	buckets map[Principal]*rate.Limiter
}

func newRateLimiter(requestsPerSecond int) *rateLimiter {
	return &rateLimiter{requestsPerSecond: requestsPerSecond, buckets: map[Principal]*rate.Limiter{}}
}

// limitRate is middleware that answers 429 to a principal over its limit. Each message of a batch counts as a request.
func (l *rateLimiter) limitRate(next handler) handler {
	if l.requestsPerSecond == 0 {
		return next
	}
	return func(w http.ResponseWriter, r *request) {
		if !l.getBucket(r.principal).AllowN(time.Now(), max(len(r.batch), 1)) {
			w.Header().Set("Retry-After", "1")
			http.Error(w, fmt.Sprintf("Over the limit of %d requests a second for this token", l.requestsPerSecond), http.StatusTooManyRequests)
			return
		}
		next(w, r)
	}
}

func (l *rateLimiter) getBucket(principal Principal) *rate.Limiter {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.buckets[principal] == nil {
		l.buckets[principal] = rate.NewLimiter(rate.Limit(l.requestsPerSecond), l.requestsPerSecond)
	}
	return l.buckets[principal]
}
