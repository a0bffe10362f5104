package effect

// Place says where in a call an effect comes from.
type Place struct {
	Start, End int    // bytes of the call's command
	Script     string // the file that was being followed, if any
	// Settled says that Script is committed and unchanged, so that what is merely unknown in it is no finding.
	Settled bool
}
