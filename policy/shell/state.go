package shell

import (
	"maps"
	"slices"

	"frisk/policy/effect"
	"frisk/policy/machine"
)

// state is all that a shell knows at one point. It is never changed: a step makes a new one.
type state struct {
	names   *names
	options options
	machine machine.Machine
	files   *files
	printed *chunk

	sealed  bool          // the hook's environment is out of sight, as after "env -i"
	altered bool          // the call has changed the environment
	trapped bool          // a trap is set
	loaded  bool          // unknown text may have set any variable
	loads   effect.Origin // where that text came from
}

// names holds variables and, under names that no variable can have, the rest of what a shell looks up.
type names struct{ bound map[string][]binding }

const (
	dirName        = "."
	dirStackName   = "+"
	paramsName     = "@"
	functionPrefix = "function "
	aliasPrefix    = "alias "
	trapPrefix     = "trap "
	cursorPrefix   = "read "
)

type options uint16

const (
	errexit options = 1 << iota
	nounset
	noglob
	nullglob
	pipefail
	dotglob
	globstar
	nocaseglob
	xtrace
	allexport
	lastpipe

	// After a branch these count as on if either side set them, and the others only if both did: whichever lets more happen.
	widening = dotglob | globstar | nocaseglob | xtrace | allexport | lastpipe
)

func (s *state) has(option options) bool { return s.options&option != 0 }

func (s *state) with(change func(*state)) *state {
	next := *s
	change(&next)
	return &next
}

func (s *state) on(m machine.Machine) *state {
	if m == s.machine {
		return s
	}
	return s.with(func(s *state) { s.machine = m })
}

func (s *state) bound() map[string][]binding {
	if s.names == nil {
		return nil
	}
	return s.names.bound
}

// after is s once a child process, which ended in the given state, has run.
func (s *state) after(child *state) *state {
	m := child.machine.At(s.machine.Site())
	if m == s.machine && child.printed == s.printed {
		return s
	}
	return s.with(func(s *state) { s.machine, s.printed = m, child.printed })
}

// flow is the states after success and after failure. Nil is impossible.
type flow struct{ ok, fail *state }

func succeed(s *state) flow { return flow{ok: s} }
func fail(s *state) flow    { return flow{fail: s} }
func either(s *state) flow  { return flow{s, s} }

func (f flow) negated() flow { return flow{f.fail, f.ok} }

// then changes both states, and keeps them the same if they were.
func (f flow) then(change func(*state) *state) flow {
	var next flow
	if f.ok != nil {
		next.ok = change(f.ok)
	}
	if f.fail == f.ok {
		next.fail = next.ok
	} else if f.fail != nil {
		if next.fail = change(f.fail); next.ok != nil && next.fail != nil && next.fail.same(next.ok) {
			next.fail = next.ok
		}
	}
	return next
}

func (s *state) same(t *state) bool {
	return s.names == t.names && s.options == t.options && s.machine == t.machine && s.files == t.files && s.printed == t.printed &&
		s.loaded == t.loaded && len(s.loads) == len(t.loads)
}

// whatever is the state after a statement whose status does not matter.
func (e *evaluator) whatever(f flow) *state { return e.join(f.ok, f.fail) }

func (e *evaluator) merge(f, g flow) flow {
	if f.ok == f.fail && g.ok == g.fail {
		return either(e.join(f.ok, g.ok))
	}
	return flow{e.join(f.ok, g.ok), e.join(f.fail, g.fail)}
}

// join returns a state that covers both.
func (e *evaluator) join(a, b *state) *state {
	if a == nil {
		return b
	}
	if b == nil || a == b || a.same(b) {
		return a
	}
	joined := *a
	if a.machine != b.machine {
		joined.machine = machine.Join(a.machine, b.machine)
		e.spend(joined.machine.Changes() / 64)
	}
	joined.options = a.options&b.options | (a.options|b.options)&widening
	joined.printed = e.joinPrinted(a.printed, b.printed)
	joined.altered, joined.trapped, joined.loaded = a.altered || b.altered, a.trapped || b.trapped, a.loaded || b.loaded
	joined.loads = a.loads.Plus(b.loads)
	if a.files != b.files && b.files[1] == &terminal {
		joined.files = b.files
	}
	if a.names != b.names {
		joined.names = e.joinNames(a, b)
	}
	return &joined
}

func (e *evaluator) joinNames(a, b *state) *names {
	e.spend((len(a.bound()) + len(b.bound())) / 16)
	var joined map[string][]binding
	cover := func(name string, mine, theirs []binding) {
		if len(mine) == len(theirs) && &mine[0] == &theirs[0] {
			return
		}
		both := oneOf(mine, theirs)
		// A name that the call sets on some path is the call's own: on the others it is unset, not inherited.
		if !e.exhaustive && slices.ContainsFunc(both, binding.inherited) && slices.ContainsFunc(both, func(b binding) bool { return b.set && !b.ambient }) {
			both = slices.DeleteFunc(slices.Clone(both), binding.inherited)
		}
		if !slices.EqualFunc(both, mine, binding.equal) {
			if joined == nil {
				joined = cloneNames(a, 0)
			}
			joined[name] = both
		}
	}
	for name, theirs := range b.bound() {
		cover(name, a.lookup(name), theirs)
	}
	for name, mine := range a.bound() {
		if _, shared := b.bound()[name]; !shared {
			cover(name, mine, b.lookup(name))
		}
	}
	if joined == nil {
		return a.names
	}
	return &names{joined}
}

func cloneNames(s *state, room int) map[string][]binding {
	if s.names == nil {
		return make(map[string][]binding, room)
	}
	return maps.Clone(s.names.bound)
}

// set binds a name to one of the alternatives; with none, the name is as it was before the call.
func (e *evaluator) set(s *state, name string, alternatives ...binding) *state {
	e.spend(len(s.bound()) / 32)
	bound := cloneNames(s, 1)
	if bound[name] = alternatives; len(alternatives) == 0 {
		delete(bound, name)
	}
	return s.with(func(s *state) { s.names = &names{bound} })
}
