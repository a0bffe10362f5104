// Command frisk-hook is what Claude Code starts for each tool call. Package hooks does the work.
//
// The settings below spare each start the runtime's watch on CPU quotas and its naming of memory.
//
//go:debug containermaxprocs=0
//go:debug updatemaxprocs=0
//go:debug decoratemappings=0
package main

import (
	"os"

	"frisk/hooks"
)

func main() {
	os.Exit(hooks.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
