package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const rowFormat = "%-22s %-14s %8s %8s %8s %8s  %s\n"

// A child's peak memory counts that of the process that started it, so this tiny one does the starting.
const launcherSource = `package main

import "syscall"

func main() {
	var usage syscall.Rusage
	argv, _ := syscall.Getenv("BENCH_ARGV")
	args := []string{""}
	for i := range len(argv) {
		if argv[i] == '\n' {
			args = append(args, "")
		} else {
			args[len(args)-1] += argv[i : i+1]
		}
	}
	pid, _ := syscall.ForkExec(args[0], args, &syscall.ProcAttr{Env: syscall.Environ(), Files: []uintptr{0, 1, 1}})
	syscall.Wait4(pid, nil, 0, &usage)
	println(usage.Maxrss)
}
`

// measure times programs in a world and prints a row for each. The first is the baseline.
// The rounds go through the inputs, which are files, in turn.
func (b *bench) measure(scenario string, w world, programs []program, inputs []string, rounds int) {
	times := make([][]time.Duration, len(programs))
	for round := -min(rounds, 3); round < rounds && b.err == nil; round++ { // the first few warm the caches
		for _, i := range rand.Perm(len(programs)) {
			took, _ := b.spawn(w, programs[i].argv, inputs[max(round, 0)%len(inputs)], os.DevNull, os.DevNull)
			if round >= 0 {
				times[i] = append(times[i], took)
			}
		}
	}
	for i := 0; i < len(programs) && b.err == nil; i++ {
		p50 := percentile(times[i], 50)
		fmt.Printf(rowFormat, scenario, programs[i].name, decimal(p50), decimal(percentile(times[i], 99)),
			decimal(p50/percentile(times[0], 50)), decimal(b.peakMB(w, programs[i], inputs[0])), b.answer(w, programs[i], inputs[0]))
	}
}

func decimal(x float64) string { return strconv.FormatFloat(x, 'f', 2, 64) }

// percentile is in milliseconds, by nearest rank.
func percentile(times []time.Duration, percent int) float64 {
	slices.Sort(times)
	return times[(len(times)*percent+99)/100-1].Seconds() * 1000
}

// spawn leaves out os/exec, whose own work would be added to every figure and so flatter the ratios.
func (b *bench) spawn(w world, argv []string, stdin, stdout, stderr string) (time.Duration, int) {
	attributes := &syscall.ProcAttr{Dir: w.project, Env: w.env}
	for i, path := range []string{stdin, stdout, stderr} {
		mode := os.O_WRONLY | os.O_CREATE | os.O_TRUNC
		if i == 0 {
			mode = os.O_RDONLY
		}
		file, err := os.OpenFile(path, mode, 0o600)
		b.check(err)
		defer file.Close()
		attributes.Files = append(attributes.Files, file.Fd())
	}
	var status syscall.WaitStatus
	start := time.Now()
	pid, err := syscall.ForkExec(argv[0], argv, attributes)
	if err == nil {
		_, err = syscall.Wait4(pid, &status, 0, nil)
	}
	took := time.Since(start)
	if err != nil {
		b.check(fmt.Errorf("%s: %w", argv[0], err))
	}
	return took, status.ExitStatus()
}

func (b *bench) peakMB(w world, p program, input string) float64 {
	report := filepath.Join(b.root, "output")
	w.env = append(slices.Clone(w.env), "BENCH_ARGV="+strings.Join(p.argv, "\n"))
	b.spawn(w, []string{b.launcher}, input, os.DevNull, report)
	text, _ := os.ReadFile(report)
	peak, err := strconv.ParseFloat(strings.TrimSpace(string(text)), 64)
	b.check(err)
	if runtime.GOOS == "darwin" { // bytes there, kilobytes on Linux
		peak /= 1024
	}
	return peak / 1024
}

// answer says what a program made of an input, so that one that merely fails fast is seen.
func (b *bench) answer(w world, p program, input string) string {
	output := filepath.Join(b.root, "output")
	_, status := b.spawn(w, p.argv, input, output, os.DevNull)
	text, _ := os.ReadFile(output)
	_, rest, _ := strings.Cut(string(text), `"permissionDecision":`)
	decision, _, _ := strings.Cut(strings.TrimLeft(rest, ` "`), `"`)
	return strings.TrimSpace(fmt.Sprint("exit ", status, " ", decision))
}
