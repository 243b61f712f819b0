package web

import (
	"html/template"
	"reflect"
	"sync"
	"text/template/parse"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
)

// renderConfig holds the values to which the template functions are bound.
type renderConfig struct {
	language    i18n.Language
	countryCode string
	today       domain.Date
	pathPrefix  string
}

// renderer parses templates on first use, for one renderConfig.
type renderer struct {
	renderConfig
	printer *i18n.Printer
	// templateSets maps a screen's template name to its *template.Template.
	templateSets sync.Map
}

// rendererCache holds the latest renderer of each language.
type rendererCache struct{ byLanguage sync.Map }

func (c *rendererCache) getRenderer(config renderConfig) *renderer {
	if cached, found := c.byLanguage.Load(config.language); found && cached.(*renderer).renderConfig == config {
		return cached.(*renderer)
	}
	created := &renderer{renderConfig: config, printer: i18n.NewPrinter(config.language, config.countryCode).WithVariant("web")}
	c.byLanguage.Store(config.language, created)
	return created
}

// getTemplates returns the template set of one screen, which includes the layout and all partials.
func (r *renderer) getTemplates(name string) (*template.Template, error) {
	if cached, found := r.templateSets.Load(name); found {
		return cached.(*template.Template), nil
	}
	set, err := template.New("").Funcs(inputFunctions).Funcs(r.getFunctions()).
		ParseFS(embeddedFiles, "templates/partials/*.html", "templates/"+name+".html")
	if err != nil {
		return nil, err
	}
	for _, definition := range set.Templates() {
		if definition.Tree != nil {
			appendLocalizeCalls(definition.Tree.Root)
		}
	}
	r.templateSets.Store(name, set)
	return set, nil
}

// appendLocalizeCalls appends "| localize" to every action under list that prints a value. A message,
// a decimal or a field therefore always prints in the request's language; its String method prints
// the language-independent form that a hidden field or a numeric attribute needs.
func appendLocalizeCalls(list *parse.ListNode) {
	if list == nil {
		return
	}
	for _, node := range list.Nodes {
		var branch parse.BranchNode
		switch node := node.(type) {
		case *parse.ActionNode:
			if len(node.Pipe.Decl) == 0 {
				call := &parse.CommandNode{NodeType: parse.NodeCommand, Args: []parse.Node{parse.NewIdentifier("localize").SetPos(node.Pos)}}
				node.Pipe.Cmds = append(node.Pipe.Cmds, call)
			}
		case *parse.IfNode:
			branch = node.BranchNode
		case *parse.RangeNode:
			branch = node.BranchNode
		case *parse.WithNode:
			branch = node.BranchNode
		}
		appendLocalizeCalls(branch.List)
		appendLocalizeCalls(branch.ElseList)
	}
}

// localizeValue returns the text of an i18n.Localizer, the empty string for nil, and any other value unchanged.
func (r *renderer) localizeValue(value any) any {
	if dereferencePointer(value) == nil {
		return ""
	}
	if localizer, ok := value.(i18n.Localizer); ok {
		return localizer.Localize(r.printer)
	}
	return value
}

// dereferencePointer returns the value to which a pointer refers, nil for a nil pointer, and any other value unchanged.
func dereferencePointer(value any) any {
	pointer := reflect.ValueOf(value)
	switch {
	case pointer.Kind() != reflect.Pointer:
		return value
	case pointer.IsNil():
		return nil
	}
	return pointer.Elem().Interface()
}
