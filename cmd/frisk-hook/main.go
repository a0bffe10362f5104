// Command frisk-hook is what Claude Code starts for each tool call. Package hooks does the work.
package main

import (
	"os"

	"frisk/hooks"
)

func main() {
	os.Exit(hooks.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
