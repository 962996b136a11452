package container

import (
	"cmp"
	"fmt"
	"io"
	"slices"
)

// A FoundMember is what a scan finds of a member.
type FoundMember struct {
	// Header is the member's own or the copy in its index. If both are lost
	// it is the zero Header.
	Header Header
	Blocks []FoundBlock // in their original order
	Index  []Entry      // nil if it is lost, or if the block is sole
	Faults []error      // empty only if the member is intact

	// Open means that an unknown number of games may be lost behind Blocks, and
	// behind those that Index lists.
	Open bool
}

// A FoundBlock is a block that is intact, or whose head can be read.
type FoundBlock struct {
	Entry

	// Damaged means that its checksum is wrong or missing. What Entry says
	// may be wrong, but the checks of its text may hold.
	Damaged bool

	// AfterUnknown means that the unreadable bytes before it may have held
	// other members, whose games GamesBefore does not count.
	AfterUnknown bool

	link link
	sole bool
}

func (fr *frame) foundAt(offset int64, first bool) FoundBlock {
	b := FoundBlock{Entry: fr.entry(Place{part: "block", Offset: offset}), link: fr.link, sole: fr.sole}
	b.first = first
	return b
}

// Number returns how many blocks come before b in its member.
func (b FoundBlock) Number() int64 { return b.link.blocks }

// GamesBefore returns how many games start in those blocks.
func (b FoundBlock) GamesBefore() int64 { return b.link.games }

func (b FoundBlock) next() link { return b.link.next(b.Games, b.checksum) }

// Read returns the block. What the file lacks of a damaged one is zeros.
func (b FoundBlock) Read(file *io.SectionReader) (*Block, error) {
	if !b.Damaged {
		return b.Entry.Read(file)
	}
	in := fieldsAt(file, b.Offset)
	fr, payloadSize := in.frameHeadWithAnyMark(b.first)
	fr.Payload = make([]byte, payloadSize)
	in.fill(fr.Payload[:min(int64(payloadSize), file.Size()-in.offset)])
	return &fr.Block, b.explain(in.err)
}

func (b FoundBlock) isListedIn(index []Entry) bool {
	if b.Number() >= int64(len(index)) {
		return false
	}
	e := index[b.Number()]
	return e.length == b.length && e.Size == b.Size && (b.Damaged || e.checksum == b.checksum)
}

// groupMembers sorts the parts of a file into members. Unreadable bytes that
// no member accounts for become an open member without blocks.
func groupMembers(runs []run, size int64) (members []*FoundMember) {
	var end int64 // of the parts so far
	closed := true
	for _, group := range splitAtHiddenJoins(splitAtJoins(runs)) {
		m, first := newFoundMember(group), group[0][0]
		start := group.start()
		switch {
		case first.start == end:
		case closed && (first.kind == headerPart || start-end >= minMemberLength):
			members = append(members, &FoundMember{Open: true, Faults: []error{errUnreadable(end)}})
		case closed && !first.block.first:
			m.Faults = slices.Insert(m.Faults, 0, errUnreadable(end))
		}
		last := group[len(group)-1].last()
		members, end, closed = append(members, m), last.end, last.endsMember
	}
	if closed && end < size {
		members = append(members, &FoundMember{Open: true, Faults: []error{errUnreadable(end)}})
	}
	return members
}

func errUnreadable(offset int64) error {
	return Place{part: "data", Offset: offset}.Damaged("no intact block begins here")
}

// A group is the runs that are taken for one member.
type group []run

// index returns the group's index. If it has none, nothing is listed in the result.
func (g group) index() part { return g[len(g)-1].last() }

// start returns where the member begins, or where it has begun at the latest.
func (g group) start() int64 {
	if index := g.index(); index.kind == indexPart {
		return index.listed[0].Offset - index.header.size()
	}
	if first := g[0][0]; first.block.first {
		return 0 // the scan has accounted for the bytes before it
	}
	return g[0][0].start
}

// splitAtJoins begins a new group at each header, and after each footer.
func splitAtJoins(runs []run) (groups []group) {
	ended := true
	for _, r := range runs {
		for i, p := range r {
			if ended || p.kind == headerPart {
				groups = append(groups, nil)
			}
			g := &groups[len(groups)-1]
			if i == 0 || len(*g) == 0 {
				*g = append(*g, nil)
			}
			(*g)[len(*g)-1] = append((*g)[len(*g)-1], p)
			ended = p.endsMember
		}
	}
	return groups
}

// splitAtHiddenJoins divides groups where damage has taken the end of one
// member and the start of another.
func splitAtHiddenJoins(groups []group) (split []group) {
	for _, g := range slices.Backward(groups) {
		for i := len(g) - 1; i > 0; i-- {
			if !g[i-1].leadsTo(g[i][0], g.index()) {
				split, g = append(split, g[i:]), g[:i]
			}
		}
		split = append(split, g)
	}
	slices.Reverse(split)
	return split
}

// leadsTo reports whether the run may be of one member with next, which follows
// it after unreadable bytes, and with the index behind that, if there is one.
func (r run) leadsTo(next, index part) bool {
	last := r.last()
	if next.kind == blockPart && last.kind == blockPart &&
		(next.block.Number() <= last.block.Number() || next.block.GamesBefore() < last.block.GamesBefore()) {
		return false
	}
	if index.kind != indexPart {
		return true
	}
	if lastIntact := r.lastIntact(); lastIntact.kind == blockPart {
		return lastIntact.block.isListedIn(index.listed)
	}
	surplus := r.surplus(index)
	return r[0].header == index.header &&
		(max(surplus, -surplus) < minMemberLength || last.kind == blockPart && last.block.isListedIn(index.listed))
}

// lastIntact returns the run's last part that is intact, or else its only one.
func (r run) lastIntact() part {
	if len(r) > 1 && r.last().block.Damaged {
		return r[len(r)-2]
	}
	return r.last()
}

// surplus returns how many more bytes lie between the run and its index than
// the index accounts for.
func (r run) surplus(index part) int64 {
	lastIntact := r.lastIntact()
	if lastIntact.kind == blockPart {
		return index.listed[lastIntact.block.Number()].Offset - lastIntact.start
	}
	return index.listed[0].Offset - lastIntact.end
}

// hidesMembers reports whether the unreadable bytes between two runs of a group
// may have held the end of a member and the start of another.
func (g group) hidesMembers(i int) bool {
	before, after, index := g[i], g[i+1], g.index()
	if index.kind != indexPart {
		last, next := before.last().block, after[0].block
		return !last.Damaged || last.Offset+last.length != next.Offset || last.Number()+1 != next.Number()
	}
	surplus := before.surplus(index)
	if i+2 < len(g) {
		surplus -= after.surplus(index)
	}
	return surplus >= minMemberLength
}

func newFoundMember(g group) *FoundMember {
	ending := g.index()
	m := &FoundMember{Header: cmp.Or(g[0][0].header, ending.header), Index: ending.listed}
	unknown := false
	for i, r := range g {
		for _, p := range r {
			m.Faults = append(m.Faults, p.faults...)
			if p.kind == blockPart {
				// An index tells better than the scan what lay before a first block.
				p.block.AfterUnknown = unknown || p.block.AfterUnknown && m.Index == nil
				m.Blocks, unknown = append(m.Blocks, p.block), false
			}
		}
		switch last := r.last(); {
		case last.endsMember || last.block.Damaged:
		case i+1 < len(g):
			m.Faults = append(m.Faults, errUnreadable(last.end))
		default:
			m.Faults = append(m.Faults, Place{part: "data", Offset: last.end}.Damaged("the member breaks off here, without its index"))
		}
		unknown = unknown || i+1 < len(g) && g.hidesMembers(i)
	}
	m.Open = unknown || !ending.endsMember
	if m.Index != nil {
		m.dropUnlisted()
	}
	m.putInOrder()
	return m
}

// dropUnlisted drops the blocks of other archives, unless it is the index that
// comes from one.
func (m *FoundMember) dropUnlisted() {
	isListed := func(b FoundBlock) bool { return b.isListedIn(m.Index) }
	indexFits := len(m.Faults) == 0 && slices.ContainsFunc(m.Blocks, isListed)
	m.Blocks = slices.DeleteFunc(m.Blocks, func(b FoundBlock) bool {
		if b.Damaged || isListed(b) {
			return false
		}
		m.Faults = append(m.Faults, b.Place.Damaged("it is not the block that the index lists"))
		m.Open = m.Open || !indexFits
		return indexFits
	})
	if len(m.Faults) == 0 && len(m.Blocks) < len(m.Index) {
		m.Faults = append(m.Faults, fmt.Errorf("%w: a block is missing", ErrDamaged))
	}
}

func (m *FoundMember) putInOrder() {
	byNumber := func(a, b FoundBlock) int { return cmp.Compare(a.Number(), b.Number()) }
	count, sorted := len(m.Blocks), slices.IsSortedFunc(m.Blocks, byNumber)
	slices.SortStableFunc(m.Blocks, byNumber)
	m.Blocks = slices.CompactFunc(m.Blocks, func(a, b FoundBlock) bool { return a.link == b.link && a.checksum == b.checksum })
	if !sorted || len(m.Blocks) < count {
		m.Faults = append(m.Faults, fmt.Errorf("%w: blocks are repeated or out of order", ErrDamaged))
	}
}
