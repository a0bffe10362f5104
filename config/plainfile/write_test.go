package plainfile

import (
	"errors"
	"os"
	"syscall"
	"testing"
)

func TestWriteFollowsLinksAndKeepsTheMode(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.Mkdir("dotfiles", 0o755), os.Symlink("dotfiles/real", "link"), Write("link", []byte("old"), 0o640), Write("link", []byte("new"), 0o600)); err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile("dotfiles/real")
	info, _ := os.Stat("link")
	left, _ := os.ReadDir("dotfiles")
	if string(data) != "new" || info.Mode().Perm() != 0o640 || len(left) != 1 {
		t.Errorf("got %q with mode %v among %d files", data, info.Mode(), len(left))
	}
}

func TestWriteReplacesOnlyRegularFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(syscall.Mkfifo("fifo", 0o600), os.Symlink("loop", "loop")); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]error{"fifo": ErrNotRegular, "loop": syscall.ELOOP} {
		if err := Write(name, nil, 0o600); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", name, err, want)
		}
	}
}
