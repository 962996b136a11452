package container

import (
	"cmp"
	"fmt"
	"io"
	"slices"
)

// Remains are what is left of a member.
type Remains struct {
	// Header is the member's own or the copy in its index. If both are lost
	// it is the zero Header.
	Header Header
	Blocks []Survivor // in their original order
	Games  int64      // that the member had; -1 if its end is lost
	Faults []error    // empty only if the member is sound
}

// A Survivor is a block whose checksum is right.
type Survivor struct {
	Entry
	GamesBefore int64 // in its member
	AfterGap    bool  // the block before it is lost
	link        link
}

// Survey searches a damaged archive for everything sound in it.
func Survey(file *io.SectionReader) ([]*Remains, error) {
	s := surveyor{in: fieldsAt(file, 0), patience: 16*file.Size() + 16*MaxBlockSize}
	for s.in.offset < file.Size() && s.err == nil {
		s.step()
	}
	s.endMember(nil)
	if s.err != nil {
		return nil, s.err
	}
	if !slices.ContainsFunc(s.found, func(m *Remains) bool { return m.Header.Codec != 0 || len(m.Blocks) > 0 }) {
		_, err := newReader(fieldsAt(file, 0))
		return nil, cmp.Or(err, ErrNotArchive)
	}
	return s.found, nil
}

type surveyor struct {
	in     *fields
	found  []*Remains
	member *Remains // nil between members
	start  int64    // of the member
	lost   bool     // bytes were skipped since the last sound frame
	err    error

	// patience is the bytes that failed attempts may still read. Without it,
	// a file full of false marks would take quadratic time.
	patience int64
}

// try runs read at an offset. If that fails, the position stays as it was.
func (s *surveyor) try(offset int64, read func()) bool {
	start := s.in.offset
	if offset != start {
		s.in.seek(offset)
	}
	read()
	err := s.in.err
	if err == nil {
		return true
	}
	if !IsFault(err) {
		s.err = err
	}
	s.patience -= s.in.offset - offset + int64(s.in.r.Size())
	s.in.err = nil
	s.in.seek(start)
	return false
}

// step takes the frame at the current offset, or else skips to the next mark.
func (s *surveyor) step() {
	start, ok := s.in.offset, false
	switch s.in.peek(markSize) {
	case magic:
		ok = s.takeHeader()
	case blockMark:
		ok = s.takeBlock(start, false)
	case indexMark:
		ok = s.takeIndex()
	}
	if ok {
		return
	}
	if s.member == nil && !s.lost && s.takeHeadless() {
		return
	}
	s.noteDamage(start)
	s.in.uint8()
	if s.patience < 0 {
		s.fault(Place{part: "data", Offset: start}.Damaged("too many false marks to search further"))
		s.in.seek(s.in.file.Size())
	}
	s.in.skipToMark()
	s.err = cmp.Or(s.err, s.in.err)
}

func (s *surveyor) noteDamage(offset int64) {
	if !s.lost {
		s.fault(Place{part: "data", Offset: offset}.Damaged("no sound block begins here"))
	}
	s.lost = true
}

func (s *surveyor) fault(err error) {
	s.beginMember()
	s.member.Faults = append(s.member.Faults, err)
}

func (s *surveyor) beginMember() {
	if s.member == nil {
		s.member = &Remains{Games: -1}
	}
}

func (s *surveyor) takeHeader() bool {
	start := s.in.offset
	var h Header
	if !s.try(start, func() { h = s.in.header() }) {
		return false
	}
	s.endMember(nil)
	s.member, s.start, s.lost = &Remains{Header: h, Games: -1}, start, false
	s.takeBlock(s.in.offset, true)
	return true
}

// takeHeadless looks for a first block, which has no mark, behind what should
// have been a header.
func (s *surveyor) takeHeadless() bool {
	start := s.in.offset
	damage := Place{part: "header", Offset: start}.Damaged("it is unreadable")
	if s.in.peek(markSize) == pendingMark {
		damage = Place{part: "unfinished append", Offset: start}.Damaged("its games were never committed")
	}
	var h Header
	if !s.try(start+markSize, func() { h = s.in.settings() }) {
		h = Header{}
	}
	s.in.seek(start)
	s.member, s.start = &Remains{Header: h, Games: -1, Faults: []error{damage}}, start
	for offset := start; offset <= start+maxHeaderSize && s.patience > 0; offset++ {
		if s.takeBlock(offset, true) {
			return true
		}
	}
	s.member.Faults = nil
	return false
}

func (s *surveyor) takeBlock(offset int64, first bool) bool {
	var fr *frame
	if !s.try(offset, func() { fr = s.in.frame(first) }) {
		return false
	}
	block := Survivor{Entry: fr.entry(Place{part: "block", Offset: offset}), GamesBefore: fr.link.games, link: fr.link}
	if s.lost && s.member.goesBack(block) {
		s.endMember(nil) // the damage has swallowed the seam between two members
	}
	s.beginMember()
	s.member.Blocks = append(s.member.Blocks, block)
	s.lost = false
	if fr.sole {
		s.takeFooter(s.in.offset - s.start)
		s.endMember([]Entry{block.Entry})
	}
	return true
}

func (m *Remains) goesBack(block Survivor) bool {
	if m == nil || len(m.Blocks) == 0 {
		return false
	}
	latest := m.Blocks[len(m.Blocks)-1]
	return block.link.blocks <= latest.link.blocks && block.checksum != latest.checksum
}

func (s *surveyor) takeIndex() bool {
	start := s.in.offset
	var listed Member
	if !s.try(start, func() { listed = s.in.index(withBlocks) }) {
		return false
	}
	s.beginMember()
	if s.member.Header.Codec == 0 {
		s.member.Header = listed.Header
	}
	s.lost = false
	s.takeFooter(s.in.offset - start)
	s.endMember(listed.Blocks)
	return true
}

func (s *surveyor) takeFooter(distance int64) {
	start, want := s.in.offset, footer(distance)
	if s.try(start, func() { s.in.expect(string(want), errFooter) }) {
		return
	}
	s.fault(Place{part: "footer", Offset: start}.Damaged("it does not match the blocks"))
	if s.in.peek(markSize) != magic {
		s.in.seek(start + int64(len(want)))
	}
}

// endMember closes the current member, given its index if that was found.
func (s *surveyor) endMember(listed []Entry) {
	m := s.member
	if m == nil {
		return
	}
	if listed != nil {
		m.compareWith(listed)
	} else if !s.lost {
		m.Faults = append(m.Faults, Place{part: "member", Offset: s.start}.explain(ErrTruncated))
	}
	m.putInOrder()
	s.found, s.member = append(s.found, m), nil
}

// compareWith counts the member's games, and drops blocks of other archives.
func (m *Remains) compareWith(listed []Entry) {
	m.Games = 0
	for _, e := range listed {
		m.Games += int64(e.Games)
	}
	isListed := func(b Survivor) bool {
		return b.link.blocks < int64(len(listed)) && listed[b.link.blocks].checksum == b.checksum
	}
	// Past unreadable bytes, the index may be that of a later member.
	trusted := len(m.Faults) == 0 && slices.ContainsFunc(m.Blocks, isListed)
	m.Blocks = slices.DeleteFunc(m.Blocks, func(b Survivor) bool {
		if isListed(b) {
			return false
		}
		m.Faults = append(m.Faults, b.Damaged("it is not the block that the index lists"))
		return trusted
	})
	if len(m.Faults) == 0 && len(m.Blocks) < len(listed) {
		m.Faults = append(m.Faults, fmt.Errorf("%w: a block is missing", ErrDamaged))
	}
}

func (m *Remains) putInOrder() {
	byNumber := func(a, b Survivor) int { return cmp.Compare(a.link.blocks, b.link.blocks) }
	count, sorted := len(m.Blocks), slices.IsSortedFunc(m.Blocks, byNumber)
	slices.SortStableFunc(m.Blocks, byNumber)
	m.Blocks = slices.CompactFunc(m.Blocks, func(a, b Survivor) bool { return a.checksum == b.checksum })
	if !sorted || len(m.Blocks) < count {
		m.Faults = append(m.Faults, fmt.Errorf("%w: blocks are repeated or out of order", ErrDamaged))
	}
	var next int64
	for i := range m.Blocks {
		b := &m.Blocks[i]
		b.AfterGap, next = b.link.blocks != next, b.link.blocks+1
	}
}
