package settings

import (
	"strings"

	"frisk/config/jsondoc"
)

// HookBinary is the name of the program that the host starts.
const HookBinary = "frisk-hook"

// Hook is one handler in a file's "hooks" block.
type Hook struct {
	Event   string
	Group   jsondoc.Value // holds "matcher" and the list that Handler is in
	Handler jsondoc.Value // holds "command", "args", "onFailure" and so on
}

// Hooks lists the file's handlers in order.
func (f File) Hooks() []Hook {
	var hooks []Hook
	block := f.Doc.Get("hooks")
	for _, event := range block.Items {
		if block.Get(event.Name).Offset != event.Offset {
			continue // a later member of the same name replaces it
		}
		for _, group := range event.Items {
			for _, handler := range group.Get("hooks").Items {
				hooks = append(hooks, Hook{event.Name, group, handler})
			}
		}
	}
	return hooks
}

// Argv is the handler's command followed by its arguments.
func (h Hook) Argv() []string {
	return append([]string{h.Handler.Get("command").Text()}, h.Handler.Get("args").Texts()...)
}

// IsFrisk reports whether the handler starts frisk.
func (h Hook) IsFrisk() bool {
	return strings.Contains(strings.Join(h.Argv(), " "), HookBinary)
}
