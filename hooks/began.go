package hooks

import (
	"bytes"
	"sync"
	"time"

	"frisk/config/plainfile"
)

// Began returns a function that tells when a transcript began, or the zero time.
// The file is read when the function is first called.
func Began(transcript string) func() time.Time {
	return sync.OnceValue(func() time.Time {
		// A line can be longer than the head, so it is searched and not parsed. Inside a JSON string these quotes would be escaped.
		head, _, _ := plainfile.Head(transcript, 256<<10)
		_, rest, _ := bytes.Cut(head, []byte(`"timestamp"`))
		stamp, _, _ := bytes.Cut(bytes.TrimLeft(rest, `: "`), []byte(`"`))
		began, _ := time.Parse(time.RFC3339, string(stamp))
		return began
	})
}
