package shell

import "iter"

// names holds variables and, under names that no variable can have, the rest of what a shell looks up.
// It is a tree that branches on the bits of a name's hash, and is never changed: a new one
// shares all but one path with the old, so that setting a name or comparing two states is cheap.
type names struct {
	name         string
	alternatives []binding // none, once the name is as it was before the call
	below        [2]*names
}

const (
	dirName        = "."
	dirStackName   = "+"
	paramsName     = "@"
	functionPrefix = "function "
	aliasPrefix    = "alias "
	trapPrefix     = "trap "
	cursorPrefix   = "read "
	localPrefix    = "local "
)

func hash(name string) (h uint64) {
	for i := range len(name) {
		h = (h ^ h>>32 ^ uint64(name[i])) * 0x9e3779b97f4a7c15
	}
	return h
}

func (n *names) get(name string) []binding {
	for h := hash(name); n != nil; n, h = n.below[h>>63], h<<1 {
		if n.name == name {
			return n.alternatives
		}
	}
	return nil
}

func (n *names) with(name string, alternatives []binding) *names {
	root := n
	for at, h := &root, hash(name); ; at, h = &(*at).below[h>>63], h<<1 {
		if *at == nil {
			*at = &names{name: name, alternatives: alternatives}
			return root
		}
		if *at = new(**at); (*at).name == name {
			(*at).alternatives = alternatives
			return root
		}
	}
}

// all visits each name that is bound.
func (n *names) all() iter.Seq2[string, []binding] {
	return func(yield func(string, []binding) bool) {
		more := true
		n.apart(nil, func(n *names) { more = more && (n.alternatives == nil || yield(n.name, n.alternatives)) })
	}
}

// apart visits the nodes of n that other does not share.
func (n *names) apart(other *names, visit func(*names)) {
	if n == nil || n == other {
		return
	}
	visit(n)
	var theirs [2]*names
	if other != nil {
		theirs = other.below
	}
	n.below[0].apart(theirs[0], visit)
	n.below[1].apart(theirs[1], visit)
}
