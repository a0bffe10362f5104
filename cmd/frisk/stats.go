package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"frisk/hooks/decisionlog"
)

func init() { commands = append(commands, statsCommand) }

func statsCommand() *cobra.Command {
	var (
		filter logFlags
		asJSON bool
	)
	command := &cobra.Command{
		Use:     "stats",
		Short:   "Count decisions by day and by rule, and time them",
		GroupID: groupDecisions,
		Example: "  frisk stats --since 7d\n  frisk stats --project . --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			records, err := filter.records(cmd)
			if err != nil {
				return err
			}
			stats := decisionlog.Summarize(records)
			if asJSON {
				return printJSON(cmd.OutOrStdout(), stats)
			}
			printStats(cmd.OutOrStdout(), stats)
			return nil
		},
	}
	filter.register(command)
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

func printStats(out io.Writer, stats decisionlog.Stats) {
	if stats.Total == 0 {
		fmt.Fprintln(out, "No logged decision fits.")
		return
	}
	fmt.Fprintf(out, "Decisions: %d (%s)\n", stats.Total, spellCounts(stats.Counts))
	printBars(out, "By day", stats.Days)
	printBars(out, "By rule", stats.Rules)
	fmt.Fprintf(out, "\n%s\n  p50 %.2f ms   p90 %.2f ms   p95 %.2f ms   p99 %.2f ms   max %.2f ms\n", bold.paint("Time to decide"),
		stats.Latency.P50, stats.Latency.P90, stats.Latency.P95, stats.Latency.P99, stats.Latency.Max)
}

// barPart is one verdict's share of a bar. Each has its own shade, so that bars need no colour.
type barPart struct {
	verdict, shade string
	count          int
}

func barParts(c decisionlog.Counts) []barPart {
	return []barPart{{"deny", "█", c.Deny}, {"ask", "▓", c.Ask}, {"allow", "▒", c.Allow}, {"quiet", "░", c.Quiet}}
}

func spellCounts(counts decisionlog.Counts) string {
	var parts []string
	for _, part := range barParts(counts) {
		if part.count > 0 {
			parts = append(parts, fmt.Sprint(part.count, " ", part.verdict))
		}
	}
	return strings.Join(parts, ", ")
}

func printBars(out io.Writer, title string, groups []decisionlog.Group) {
	const longestBar = 24
	if len(groups) == 0 {
		return
	}
	most, width := 1, 0
	for _, group := range groups {
		most, width = max(most, group.Total), max(width, len(printable(group.Name)))
	}
	fmt.Fprintf(out, "\n%s\n", bold.paint(title))
	for _, group := range groups {
		bar, length := "", 0
		for _, part := range barParts(group.Counts) {
			if part.count > 0 {
				cells := max(1, part.count*longestBar/most) // one deny among thousands still shows
				bar, length = bar+verdictColour(part.verdict).paint(strings.Repeat(part.shade, cells)), length+cells
			}
		}
		fmt.Fprintf(out, "  %-*s  %s%*s %s\n", width, printable(group.Name), bar, longestBar+3-length, "", spellCounts(group.Counts))
	}
}
