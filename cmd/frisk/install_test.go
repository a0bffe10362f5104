package main

import (
	"bytes"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// installable is a user's config folder with a settings file of about size bytes.
type installable struct {
	home, path string
	original   []byte
}

func newInstallable(t *testing.T, size int) installable {
	home := t.TempDir()
	i := installable{home, filepath.Join(home, "settings.json"), []byte(`{"hooks": {}, "note": "` + strings.Repeat("x", size) + `"}`)}
	if err := os.WriteFile(i.path, i.original, 0o644); err != nil {
		t.Fatal(err)
	}
	return i
}

// command runs frisk after some shell text.
func (i installable) command(setup, subcommand string) *exec.Cmd {
	cmd := exec.Command("/bin/sh", "-c", setup+`exec "$@"`, "sh", filepath.Join(binaries, "frisk"), subcommand)
	cmd.Dir, cmd.Env = i.home, []string{"HOME=" + i.home, "CLAUDE_CONFIG_DIR=" + i.home}
	return cmd
}

func (i installable) after(t *testing.T, subcommand string) []byte {
	t.Helper()
	if out, err := i.command("", subcommand).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", subcommand, err, out)
	}
	return i.content()
}

func (i installable) content() []byte {
	data, _ := os.ReadFile(i.path)
	return data
}

// A limit on the size of files fails a write part way, as a full disk does: first the backup's, then the file's.
func TestInstallOnAFullDisk(t *testing.T) {
	for _, size := range []int{5000, 400} {
		i := newInstallable(t, size)
		out, err := i.command("ulimit -f 1; ", "install").CombinedOutput()
		if err == nil || !bytes.Contains(out, []byte("left alone")) || !bytes.Equal(i.content(), i.original) {
			t.Errorf("%d bytes: %v, %s, and the file holds %q", size, err, out, i.content())
		}
		if litter, _ := filepath.Glob(filepath.Join(i.home, ".settings*")); len(litter) > 0 {
			t.Errorf("left behind: %v", litter)
		}
	}
}

func TestKillDuringInstall(t *testing.T) {
	i := newInstallable(t, 200_000)
	began := time.Now()
	installed := i.after(t, "install")
	span := time.Since(began)
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 30 {
		cmd := i.command("", []string{"uninstall", "install"}[round%2])
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Duration(random.Int64N(int64(span))))
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		if now := i.content(); !bytes.Equal(now, i.original) && !bytes.Equal(now, installed) {
			t.Fatalf("round %d left %d bytes, neither the old file nor the new", round, len(now))
		}
		if want := [][]byte{i.original, installed}[round%2]; !bytes.Equal(i.after(t, cmd.Args[len(cmd.Args)-1]), want) {
			t.Fatalf("round %d could not be finished", round)
		}
	}
}
