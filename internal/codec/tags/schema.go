package tags

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/ccompress/ccompress/internal/codec/mix"
)

// A role is what a tag's name says about its value. The head's roles come
// first, in the order in which they are coded.
type role uint8

const (
	roleEvent role = iota
	roleRound
	rolePlayer
	roleResult
	roleRating
	roleChange
	roleTimeControl
	roleVariant
	roleFEN

	roleOpening
	roleEnding
	roleOther
)

// early reports whether a role belongs to the head.
func (r role) early() bool { return r < roleOpening }

// The sides are 0 for White and 1 for Black.
const noSide = 2

// classify reads a tag's name. The stem is the name in lower case, with a
// leading "white" or "black" turned into "X".
func classify(name string) (stem string, r role, side int) {
	stem, side = lower(name), noSide
	for i, color := range []string{"white", "black"} {
		if rest, ok := strings.CutPrefix(stem, color); ok {
			stem, side = "X"+rest, i
		}
	}
	r, ok := roles[stem]
	if !ok {
		r = roleOther
	}
	return stem, r, side
}

var roles = map[string]role{
	"event": roleEvent, "round": roleRound, "result": roleResult,
	"X": rolePlayer, "Xelo": roleRating, "Xratingdiff": roleChange,
	"timecontrol": roleTimeControl, "variant": roleVariant, "fen": roleFEN,
	"eco": roleOpening, "ecourl": roleOpening, "opening": roleOpening,
	"variation": roleOpening, "subvariation": roleOpening,
	"termination": roleEnding, "terminationdetails": roleEnding,
}

// lower folds ASCII letters only, since Unicode's tables change.
func lower(s string) string {
	var folded []byte
	for i := range len(s) {
		if !isUpper(s[i]) {
			continue
		}
		if folded == nil {
			folded = []byte(s)
		}
		folded[i] += 'a' - 'A'
	}
	if folded == nil {
		return s
	}
	return string(folded)
}

// A field is a place for a tag in a schema.
type field struct {
	name   *value
	role   role
	side   int
	repeat bool // an earlier field has the same early role and side
	topic  *topic
}

// A schema is a list of tag names. A game has some of them, in that order; the
// others are coded as absent, which lets a player or an opening predict that.
type schema struct {
	fields []field
	early  []int // indexes of the head's fields, by role and side
}

// spareFields is how far a schema may outgrow twice the tags of its game.
const spareFields = 16

func tooRoomy(fields, tags int) bool { return fields > min(2*tags+spareFields, MaxTags) }

// A fieldSet holds the fields of a schema that a game has.
type fieldSet [MaxTags / 64]uint64

// tag returns the tag of field i, or nil.
func (s *fieldSet) tag(tags []Tag, i int) *Tag {
	word, mask := i/64, uint64(1)<<(i%64)
	if s[word]&mask == 0 {
		return nil
	}
	before := bits.OnesCount64(s[word] & (mask - 1))
	for _, w := range s[:word] {
		before += bits.OnesCount64(w)
	}
	return &tags[before]
}

// place finds a field for each tag, and reports whether the schema suits them.
func (s *schema) place(tags []Tag) (present fieldSet, ok bool) {
	rest := tags
	for i := range s.fields {
		if len(rest) > 0 && s.fields[i].name.text == string(rest[0].Name) {
			present[i/64] |= 1 << (i % 64)
			rest = rest[1:]
		}
	}
	return present, len(rest) == 0 && !tooRoomy(len(s.fields), len(tags))
}

// codeSchema makes p.schema one that holds the tags, or reports that there are none.
func (p *headPass) codeSchema(tags []Tag) bool {
	const (
		same = iota
		other
		none
		cases
	)
	which, suits := other, false
	if p.present, suits = p.schema.place(tags); len(tags) == 0 {
		which = none
	} else if suits {
		which = same
	}
	which = p.mix.Choice(p.c, kindSchema, which, cases, mix.Hash(p.schemaCase, bit(len(p.schema.fields) == 0)))
	p.schemaCase = uint64(which)
	if which == other {
		p.schema = p.newSchema(merge(p.schema, p.codeNames(tags)))
		p.present, _ = p.schema.place(tags)
	}
	return which != none
}

// codeNames codes a list of names, each predicted by the two before it.
func (p *headPass) codeNames(tags []Tag) (names []*value) {
	var last, pair uint64
	for len(names) < MaxTags && !p.budget.spent(p.c) {
		if p.mix.Flag(p.c, kindStop, len(names) == len(tags), mix.Hash(last), pair) {
			break
		}
		var want []byte
		if !p.c.Decoding() {
			want = tags[len(names)].Name
		}
		key := mix.Hash(last, uint64(kindSchema))
		name := p.memory[key]
		if name == nil || !p.mix.Flag(p.c, kindKnown, name.text == string(want), 0, pair, 0, 0) {
			name = newValue(p.spell(want, MaxName, subject{topic: key, terse: true}))
			p.remember(key, name)
		}
		names = append(names, name)
		last, pair = name.hash, mix.Hash(last, name.hash)
	}
	return names
}

// merge adds the old schema's other names to names, if the two agree in order.
func merge(old *schema, names []*value) []*value {
	var merged []*value
	next := 0
	take := func(end int) {
		for ; next < end; next++ {
			merged = append(merged, old.fields[next].name)
		}
	}
	for _, name := range names {
		at := slices.IndexFunc(old.fields, func(f field) bool { return f.name.text == name.text })
		switch {
		case at < 0:
			merged = append(merged, name)
		case at < next:
			return names
		default:
			take(at + 1)
		}
	}
	if take(len(old.fields)); tooRoomy(len(merged), len(names)) {
		return names
	}
	return merged
}

func (p *headPass) newSchema(names []*value) *schema {
	s := &schema{fields: make([]field, len(names))}
	var taken [roleOpening][noSide + 1]bool
	for i, name := range names {
		stem, r, side := classify(name.text)
		s.fields[i] = field{name: name, role: r, side: side, topic: p.topic(stem, r)}
		if r.early() {
			s.fields[i].repeat, taken[r][side] = taken[r][side], true
			s.early = append(s.early, i)
		}
	}
	slices.SortStableFunc(s.early, func(i, j int) int {
		a, b := &s.fields[i], &s.fields[j]
		return 4*(int(a.role)-int(b.role)) + a.side - b.side
	})
	return s
}

// maxTopics bounds the memory for unknown names. Further ones share a topic.
const maxTopics = 512

// topic returns the topic of a stem. It is shared by one pass's fields only.
func (p *headPass) topic(stem string, r role) *topic {
	if p.topics[stem] == nil && r == roleOther && len(p.topics) >= maxTopics {
		stem = ""
	}
	if p.topics[stem] == nil {
		p.topics[stem] = &topic{hash: mix.HashText(stem)}
	}
	return p.topics[stem]
}
