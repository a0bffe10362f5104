package machine

import (
	"time"

	"golang.org/x/sys/unix"
)

// birthTime is when a file was made, or the zero time where the file system does not say.
func birthTime(file string) time.Time {
	var info unix.Statx_t
	if unix.Statx(unix.AT_FDCWD, file, unix.AT_SYMLINK_NOFOLLOW, unix.STATX_BTIME, &info) != nil || info.Mask&unix.STATX_BTIME == 0 {
		return time.Time{}
	}
	return time.Unix(info.Btime.Sec, int64(info.Btime.Nsec))
}
