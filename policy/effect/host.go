package effect

import (
	"net/netip"
	"strings"
)

// Loopback reports whether a host is this machine.
func Loopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return host == "localhost" || strings.HasSuffix(host, ".localhost") && Known(host) || err == nil && (address.IsLoopback() || address.IsUnspecified())
}
