package tags

import (
	"strings"

	"github.com/ccompress/ccompress/internal/codec/ascii"
	"github.com/ccompress/ccompress/internal/codec/ints"
	"github.com/ccompress/ccompress/internal/codec/mix"
)

// A catalogue of openings has a short game for each name. Most of its lines
// extend an earlier one, the parent, and are named after it or after the line
// before: "Sicilian: Najdorf", then "Sicilian: Najdorf, 6.Be3".
const (
	maxLinePlies = 64
	nearParent   = 6   // plies
	maxCopied    = 256 // bytes of a name that may be copied word by word
	shortStreak  = 4   // how many short games in a row begin the search for parents
)

// A catalogue is what a pass keeps for naming such lines.
type catalogue struct {
	byEnd   map[uint64]*bookLine // by final position
	streak  int                  // of short games without a winner
	extends int                  // a moving average of how often a line had a near parent, in 256ths

	// The current game, if it is such a line.
	line, parent, previous *bookLine
	shared                 int        // the plies that it has in common with previous
	moves                  *lineMoves // made for its first name

	words uint64 // three bits for each recent name: the source of its first and last word
}

// A bookLine is a game of a catalogue.
type bookLine struct {
	positions []uint64 // dropped once the line is not the previous one
	plies     int
	names     []lineName
}

// A lineName is the value of an opening tag: a stem, and perhaps some moves.
type lineName struct {
	tag        *tagStats
	text, stem string
	moves      moveRun
}

const maxLineNames = 4

func (l *bookLine) name(tag *tagStats) *lineName {
	if l != nil {
		for i := range l.names {
			if l.names[i].tag == tag {
				return &l.names[i]
			}
		}
	}
	return nil
}

// startGame finds a game's parent.
func (b *catalogue) startGame(h *Summary, facts *Facts) {
	if b.previous != nil {
		b.previous.positions = nil
	}
	b.previous, b.line, b.parent, b.shared, b.moves = b.line, nil, nil, 0, nil
	if b.streak++; facts.Start == nil || len(facts.Moves) > maxLinePlies || outcomeOf(h.Result) < drawn {
		b.streak, b.extends = 0, 0
	}
	if b.streak < shortStreak {
		return
	}
	positions := positionsOf(nil, facts, maxLinePlies)
	b.line = &bookLine{positions: positions, plies: len(facts.Moves)}
	for ply := b.line.plies; ply >= 0 && b.parent == nil; ply-- {
		b.parent = b.byEnd[positions[ply]]
	}
	for b.previous != nil && b.shared < min(b.line.plies, b.previous.plies) && positions[b.shared+1] == b.previous.positions[b.shared+1] {
		b.shared++
	}
	b.extends += (ints.FromBool(b.parent != nil && 0 < b.extension() && b.extension() <= nearParent)<<8 - b.extends) / 16
	if b.byEnd == nil {
		b.byEnd = map[uint64]*bookLine{}
	}
	b.byEnd[positions[b.line.plies]] = b.line
}

// extension returns how many plies the line has past its parent's.
func (b *catalogue) extension() int {
	if b.parent == nil {
		return b.line.plies
	}
	return max(b.line.plies-b.parent.plies, 0)
}

// active reports whether the current game is taken for a line of a catalogue.
func (b *catalogue) active() bool { return b.line != nil && b.extends >= 64 }

func (b *catalogue) record(name lineName) {
	if b.line != nil && len(b.line.names) < maxLineNames {
		b.line.names = append(b.line.names, name)
	}
}

// codeLineName codes an opening tag of a catalogue: whether it ends in moves,
// its stem, and then the moves.
func (p *afterPass) codeLineName(f *column, want *Tag, facts *Facts) *value {
	b, t := &p.catalogue, f.stats
	if !p.opening.known {
		p.lookUpOpening(facts)
	}
	req := request{column: f}
	p.addIndexCandidates(&req)
	parent, previous, indexed := b.parent.name(t), b.previous.name(t), req.candidates[fromIndex]
	reach := mix.Hash(t.hash, uint64(min(b.extension(), 4)))
	setting := nameClass(parent)<<4 | nameClass(previous)<<2 | mix.Bool(b.parent == b.previous)<<1 | mix.Bool(p.changed)

	v, name := absent, lineName{tag: t}
	if !p.mix.Flag(p.c, kindLineFlag, want == nil, t.hash+setting, reach+setting, mix.Hash(t.hash, mix.Bool(indexed == absent)), mix.Hash(t.hash, p.previous.hash)) {
		if b.moves == nil {
			b.moves = newLineMoves(facts)
		}
		stem, run := b.moves.cutRun(string(textOf(want)))
		hasRun := p.mix.Flag(p.c, kindHasRun, run.plies > 0, t.hash+setting, reach+setting, mix.Hash(t.hash, uint64(b.line.plies)), mix.Hash(reach, p.indexDistance()))
		name.stem = p.codeStem(t, stem, stemSources(parent, previous, indexed), hasRun)
		if name.text = name.stem; hasRun {
			name.moves = p.codeRun(run, &name, parent, previous)
			name.text = string(b.moves.appendRun([]byte(name.stem), name.moves))
		}
		if len(name.text) > MaxValue {
			return p.fail()
		}
		v = newValue(name.text)
		b.record(name)
	}
	p.scoreSchemes(t.schemes, v)
	p.opening.own.put(t, v)
	return v
}

// nameClass tells no name from one with moves and one without.
func nameClass(name *lineName) uint64 {
	if name == nil {
		return 0
	}
	return 1 + mix.Bool(name.moves.plies > 0)
}

// indexDistance returns how far the line goes past its last position in the
// index.
func (p *afterPass) indexDistance() uint64 {
	if len(p.opening.named) == 0 {
		return 8
	}
	return uint64(min(p.catalogue.line.plies-p.opening.named[0].ply, 7))
}

// A stemSource is a text whose words a stem may start with.
type stemSource struct {
	text   string
	stem   int // the length of its own stem
	exists bool
}

// The sources of a stem, in the order in which their words are offered.
const (
	byParent = iota
	byPrevious
	byNextLetter
	byNextNumber
	byIndex
	stemSourceCount
)

func stemSources(parent, previous *lineName, indexed *value) (sources [stemSourceCount]stemSource) {
	for i, name := range [...]*lineName{byParent: parent, byPrevious: previous} {
		if name != nil {
			sources[i] = stemSource{name.text, len(name.stem), true}
		}
	}
	if previous != nil && isCode(previous.text) {
		letter, number := nextCodes(previous.text)
		sources[byNextLetter], sources[byNextNumber] = stemSource{letter, len(letter), true}, stemSource{number, len(number), true}
	}
	if indexed != nil && indexed != absent {
		sources[byIndex] = stemSource{indexed.text, len(indexed.text), true}
	}
	return sources
}

// isCode reports whether text is an ECO code, such as "B20" or "B20c".
func isCode(text string) bool {
	return (len(text) == 3 || len(text) == 4 && ascii.IsLower(text[3])) && ascii.IsUpper(text[0]) && ascii.IsDigit(text[1]) && ascii.IsDigit(text[2])
}

// nextCodes returns the codes that may follow one in a sorted list: "B20d" and
// "B21a" after "B20c", or "B20a" and "B21" after "B20".
func nextCodes(code string) (letter, number string) {
	n := int64(code[1]-'0')*10 + int64(code[2]-'0') + 1
	next := ascii.AppendPadded([]byte{code[0] + byte(n/100)}, n%100, 2)
	if len(code) == 3 {
		return code + "a", string(next)
	}
	return code[:3] + string([]byte{code[3] + 1}), string(append(next, 'a'))
}

const separators = " ,:;"

// firstWord returns the first word of text, with the separators before it.
func firstWord(text string) string {
	start := len(text) - len(strings.TrimLeft(text, separators))
	if n := strings.IndexAny(text[start:], separators); n >= 0 {
		return text[:start+n]
	}
	return text
}

// codeStem copies words for as long as a source has the right one. The end is
// offered as an empty word. Whatever remains is coded byte by byte.
func (p *afterPass) codeStem(t *tagStats, want string, sources [stemSourceCount]stemSource, hasRun bool) string {
	b := &p.catalogue
	var similar []byte
	for _, s := range sources {
		if s.exists && !isCode(s.text) {
			similar = appendSimilar(similar, s.text)
		}
	}
	stem := ""
	for depth := uint64(0); len(stem) < maxCopied; depth++ {
		var words [stemSourceCount + 1]string
		aligned := uint64(1 << stemSourceCount) // the end is always on offer
		ends := uint64(0)
		for i, s := range sources {
			if s.exists && strings.HasPrefix(s.text, stem) {
				words[i] = firstWord(s.text[len(stem):])
				aligned |= 1 << i
				ends |= mix.Bool(s.stem <= len(stem)) << i
			}
		}
		word, ok := p.codeWord(t, firstWord(want[min(len(stem), len(want)):]), &words, aligned, mix.Hash(t.hash, mix.Bool(hasRun), ends&3), depth, stem)
		if !ok {
			break
		}
		if word == "" {
			return stem
		}
		stem += word
	}
	b.words <<= 3
	if !p.cheap {
		similar = b.moves.appendRun(similar, moveRun{plies: b.line.plies})
		for _, a := range p.opening.deepest {
			if a != nil {
				similar = appendSimilar(similar, p.index.text(a.name))
			}
		}
	}
	return p.codeText([]byte(want), MaxValue, textHints{tag: t.hash, start: stem, similar: similar, openings: p.index.all()})
}

// codeWord offers each distinct word of the aligned sources in turn.
func (p *afterPass) codeWord(t *tagStats, want string, words *[stemSourceCount + 1]string, aligned, setting, depth uint64, stem string) (string, bool) {
	b := &p.catalogue
	for i, word := range words {
		if aligned>>i&1 == 0 {
			continue
		}
		agree := uint64(0)
		for j, other := range words {
			agree |= mix.Bool(other == word) << j & aligned
		}
		if agree&(1<<i-1) != 0 {
			continue
		}
		state := mix.Hash(setting, aligned, agree, b.moves.wordClass(word))
		wordHash, previousPlies := mix.HashText(word), 0
		if b.previous != nil {
			previousPlies = b.previous.plies
		}
		if p.mix.Flag(p.c, kindWord, word == want,
			state,
			mix.Hash(state, uint64(min(b.extension(), 4)), mix.Bool(b.parent == b.previous), mix.Bool(p.changed)),
			mix.Hash(state, min(depth, 4), uint64(min(previousPlies-b.shared, 3))),
			mix.Hash(setting, wordHash, agree&3),
			mix.Hash(setting, mix.HashText(stem), wordHash),
			mix.Hash(state, uint64(min(t.run, 6)), uint64(min(t.previousRun, 3))),
			mix.Hash(state, p.indexDistance()),
			mix.Hash(t.hash, agree, aligned, b.words&0x1ff)) {
			if word == "" || depth == 0 {
				b.words = b.words<<3 | uint64(i+1)
			}
			return word, true
		}
	}
	return "", false
}

// codeRun codes the moves that end a name. They mostly run to the end of the
// line, from where those of a name with the same stem start, or from where the
// parent ends.
func (p *afterPass) codeRun(want moveRun, name, parent, previous *lineName) (run moveRun) {
	b, t := &p.catalogue, name.tag
	start, basis := b.line.plies-b.extension(), nameClass(parent)
	expected := uint64(0)
	for i, other := range [...]*lineName{previous, parent} {
		if other != nil && other.stem == name.stem && other.moves.plies > 0 {
			start, basis, expected = other.moves.start, uint64(4+i), 1+uint64(other.moves.separator)
		}
	}
	if parent != nil && parent.text == name.stem {
		basis += 8
	}
	setting := mix.Hash(t.hash, basis)
	detail := mix.Hash(setting, uint64(ints.Clamp(b.line.plies-start, 0, 6)), uint64(start&1))
	stem := mix.HashText(name.stem)
	run.start = start + int(p.mix.Int(p.c, kindRunStart, int64(want.start-start), detail, setting, mix.Hash(stem, uint64(start)), mix.Hash(detail, uint64(min(b.extension(), 4)), uint64(ints.Clamp(b.shared-start, -2, 2)))))
	left := p.mix.Uint(p.c, kindRunEnd, uint64(b.line.plies-want.start-want.plies), mix.Hash(t.hash, uint64(ints.Clamp(b.line.plies-run.start, 0, 8))), mix.Hash(t.hash, uint64(min(b.extension(), 6))), mix.Hash(setting, uint64(b.line.plies&1)))
	if run.start < 0 || run.start >= b.line.plies || left >= uint64(b.line.plies-run.start) {
		p.fail()
		return moveRun{}
	}
	run.plies = b.line.plies - run.start - int(left)
	punctuation := mix.Bool(strings.Contains(name.stem, ":"))<<2 | mix.Bool(strings.Contains(name.stem, ","))<<1 | mix.Bool(name.stem == "")
	run.separator = p.mix.Choice(p.c, kindRunSpelling, want.separator, len(runSeparators), mix.Hash(t.hash, expected, punctuation), stem)
	run.spaced = p.mix.Flag(p.c, kindLineFlag, want.spaced, t.hash-1)
	return run
}
