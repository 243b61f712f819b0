package web

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"inventory-mcp/app/extended/domain"
)

// maxExecutedForms bounds the registry's memory. A key older than an evicted form counts as expired.
const maxExecutedForms = 10_000

const (
	// formKeyField is the hidden field that holds a form's single-use key.
	formKeyField = "key"
	// noticeParameter is the query parameter that identifies the notice to show after a redirect.
	noticeParameter = "done"
)

// formKeyRegistry makes actions idempotent: each form of each response is executed at most once.
type formKeyRegistry struct {
	secret   string
	sequence atomic.Int64

	// mutex is held while an action runs, so a duplicate request waits for the result. It guards the next three fields.
	mutex          sync.Mutex
	executed       map[formInstance]*executedForm
	evictionQueue  []formInstance
	expiredThrough int64

	// notices maps executedForm.noticeID to each notice that has not been shown yet.
	notices sync.Map
}

// formInstance identifies one form in one response.
type formInstance struct {
	responseNumber int64
	actionPath     string
}

type executedForm struct {
	contentHash [sha256.Size]byte
	noticeID    string
	actionResult
}

func newFormKeyRegistry() *formKeyRegistry {
	return &formKeyRegistry{secret: rand.Text(), executed: map[formInstance]*executedForm{}}
}

func (r *formKeyRegistry) issueKey() string {
	return r.secret + "-" + strconv.FormatInt(r.sequence.Add(1), 10)
}

// getResponseNumber returns 0 for a key that this process did not issue.
func (r *formKeyRegistry) getResponseNumber(key string) int64 {
	secret, digits, _ := strings.Cut(key, "-")
	number, err := strconv.ParseInt(digits, 10, 64)
	if err != nil || subtle.ConstantTimeCompare([]byte(secret), []byte(r.secret)) != 1 {
		return 0
	}
	return number
}

// runOnce calls execute unless it has already succeeded for key and actionPath, and returns the path to redirect to.
func (r *formKeyRegistry) runOnce(key, actionPath, content string, execute func() (actionResult, error)) (nextPath string, err error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	instance, contentHash := formInstance{r.getResponseNumber(key), actionPath}, sha256.Sum256([]byte(content))
	form := r.executed[instance]
	switch {
	case form == nil && instance.responseNumber <= r.expiredThrough:
		return "", domain.NewError("form_expired", "web.form_expired")
	case form == nil:
		result, err := execute()
		if err != nil {
			return "", err
		}
		form = &executedForm{contentHash: contentHash, noticeID: strconv.FormatInt(r.sequence.Add(1), 10), actionResult: result}
		r.addExecutedForm(instance, form)
	case form.contentHash != contentHash:
		return "", domain.NewError("form_sent", "web.form_already_sent", form.Text)
	}
	if form.Text.IsZero() {
		return form.nextPath, nil
	}
	r.notices.Store(form.noticeID, form.notice)
	return setQuery(form.nextPath, noticeParameter, form.noticeID), nil
}

func (r *formKeyRegistry) addExecutedForm(instance formInstance, form *executedForm) {
	r.executed[instance], r.evictionQueue = form, append(r.evictionQueue, instance)
	if len(r.evictionQueue) > maxExecutedForms {
		oldest := r.evictionQueue[0]
		r.notices.Delete(r.executed[oldest].noticeID)
		delete(r.executed, oldest)
		r.evictionQueue, r.expiredThrough = r.evictionQueue[1:], max(r.expiredThrough, oldest.responseNumber)
	}
}

// popNotice returns a notice only once, so that a reload does not look like a second entry.
func (r *formKeyRegistry) popNotice(id string) notice {
	stored, _ := r.notices.LoadAndDelete(id)
	result, _ := stored.(notice)
	return result
}
