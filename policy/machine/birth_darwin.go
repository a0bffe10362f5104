package machine

import (
	"syscall"
	"time"
)

// birthTime is when a file was made, or the zero time where the file system does not say.
func birthTime(file string) time.Time {
	var info syscall.Stat_t
	if syscall.Lstat(file, &info) != nil {
		return time.Time{}
	}
	return time.Unix(info.Birthtimespec.Unix())
}
