package container

import (
	"slices"
	"sort"
)

// withoutNested leaves out the runs that lie inside a block which quotes its text: that
// may be another archive, whose frames a scan finds once the block is damaged.
// Either end of the block is enough to tell where it lies.
func (s *scanner) withoutNested(runs []run) []run {
	nested := make([]bool, len(runs))
	s.markByEndings(runs, nested)
	markByHeads(runs, nested)
	if i := slices.Index(nested, true); i >= 0 {
		place := Place{part: "data", Offset: runs[i][0].start}
		s.faults = append(s.faults, place.Damaged("it looks like an archive, but is left out as it lies in the text of a damaged block"))
	}
	var kept []run
	for i, r := range runs {
		if !nested[i] {
			kept = append(kept, r)
		}
	}
	return kept
}

// within reports whether the run begins after start and ends by end.
func (r run) within(start, end int64) bool { return max(start, 0) < r[0].start && r.last().end <= end }

// markByHeads marks the runs within the length that a damaged block
// claims. If bytes of the block are missing, its member goes on within that
// length, and shows it by an index that lists the block.
func markByHeads(runs []run, nested []bool) {
	var outer FoundBlock
	for i, r := range runs {
		if r.within(outer.Offset, outer.Offset+outer.length) && !slices.ContainsFunc(r, func(p part) bool { return outer.isListedIn(p.listed) }) {
			nested[i] = true
		}
		if p := r.last(); p.quotes && !p.endsMember && !nested[i] {
			outer = p.block
		}
	}
}

// markByEndings marks the runs within a block that a later index lists, or
// within a sole member that a later footer spans.
func (s *scanner) markByEndings(runs []run, nested []bool) {
	var index part
	var soleStart, soleEnd int64
	next := s.in.file.Size() // where a member begins behind the current run; 0 if none does
	for i, r := range slices.Backward(runs) {
		if start, ok := s.soleMemberBefore(next, r.last()); ok {
			soleStart, soleEnd = start, next
		}
		next = 0
		if nested[i] = r.within(soleStart, soleEnd) || r.isQuotedBefore(index); nested[i] {
			continue
		}
		if at := slices.IndexFunc(r, func(p part) bool { return p.kind == indexPart }); at >= 0 {
			index = r[at]
		}
		if r[0].kind == headerPart {
			next = r[0].start
		}
	}
}

// isQuotedBefore reports whether the run lies within a block of an index that
// may quote its text, and is not itself listed there.
func (r run) isQuotedBefore(index part) bool {
	at := sort.Search(len(index.listed), func(i int) bool { return index.listed[i].Offset >= r[0].start }) - 1
	if at < 0 {
		return false
	}
	e := index.listed[at]
	return (index.header.Codec.keepsLiterals() || e.length > int64(e.Size)) && r.within(e.Offset, e.Offset+e.length) &&
		!slices.ContainsFunc(r, func(p part) bool { return p.kind == blockPart && p.block.isListedIn(index.listed) })
}

// soleMemberBefore returns where a sole member begins, if the unreadable bytes
// from last to end close with its checksum and footer. A footer has no checksum
// of its own, so more must speak for it.
func (s *scanner) soleMemberBefore(end int64, last part) (start int64, ok bool) {
	var length int64
	if end <= last.end || s.try(0, func() { start, length = s.in.footerBefore(end) }) != nil {
		return 0, false
	}
	spare := end - length - checksumSize - last.end
	if length == 0 || spare < 0 || end-start > maxHeaderSize+maxHeadSize+MaxPayload(maxSoleSize, MaxBlockGames) {
		return 0, false
	}
	if header, ok := s.blocklessHeaderNear(start); ok {
		return header, true
	}
	var before part // the last that begins by start; at offset 0, a member may begin too
	before.endsMember = true
	if i := s.partsBy(start); i > 0 {
		before = s.parts[i-1]
	}
	atMember := before.endsMember && before.end == start
	return start, atMember || last.endsMember && (spare == 0 || start >= before.end)
}

// blocklessHeaderNear finds a header that no intact block follows. It may lie a
// little off the given offset, as a few bytes may be missing or added.
func (s *scanner) blocklessHeaderNear(offset int64) (start int64, ok bool) {
	for i := s.partsBy(offset - minMemberLength); i < s.partsBy(offset+minMemberLength-1); i++ {
		p := s.parts[i]
		if p.kind == headerPart && (i+1 == len(s.parts) || s.parts[i+1].start != p.end || s.parts[i+1].block.Damaged) {
			return p.start, true
		}
	}
	return 0, false
}

// partsBy returns how many parts begin by an offset.
func (s *scanner) partsBy(offset int64) int {
	return sort.Search(len(s.parts), func(i int) bool { return s.parts[i].start > offset })
}
