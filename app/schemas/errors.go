package schemas

// ErrorResult says that a valid question has no answer, for example because the
// product is unknown. A tool returns it as an ordinary result that a model can act on.
type ErrorResult struct {
	Code    string `json:"error" description:"Present only when there is no answer: a code such as product_not_found."`
	Message string `json:"message" description:"The reason in words."`
}

func (e *ErrorResult) Error() string { return e.Message }

// NewProductNotFound returns the result of a lookup that matched nothing.
func NewProductNotFound(name string) *ErrorResult {
	return &ErrorResult{Code: "product_not_found", Message: "Product not found: " + name}
}

// ToolError is a failure whose text the client may see. Any other error may
// hold internal details, so only the server's log gets it.
type ToolError string

func (e ToolError) Error() string { return string(e) }
