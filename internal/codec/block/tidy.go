package block

// tidy makes text of the items that their own models cannot or should not take.
func (s *section) tidy() {
	kept, tail := s.items[:0], 0
	for _, it := range s.items {
		switch text := it.in(s.text); it.kind {
		case moveItem, nullItem, tagItem:
			tail = len(kept) + 1
		case numberItem:
			if !isPlainNumber(text) {
				it.kind = textItem
			}
		case commentItem:
			if len(text) < 2 || text[0] != '{' || text[len(text)-1] != '}' {
				it.kind = textItem
			}
		}
		if n := len(kept); it.kind == textItem && n > 0 && kept[n-1].kind == textItem {
			kept[n-1].end = it.end
		} else {
			kept = append(kept, it)
		}
	}
	s.items = kept
	s.joinProse(tail)
}

// joinProse makes one text of the items from the first sign of prose on, looking
// from the given one, unless they are mostly moves.
func (s *section) joinProse(from int) {
	const fewItems = 64
	for ; from < len(s.items); from++ {
		it := s.items[from]
		if it.kind != textItem || it.end-it.start <= maxSign && len(s.items)-from <= fewItems {
			continue
		}
		if !s.isMovetext(from) {
			s.join(from)
		}
		return
	}
}

// isMovetext reports whether the items from the given one on have as many
// moves among them as a game with numbers, comments and signs would.
func (s *section) isMovetext(from int) bool {
	words, others := 0, 0
	for _, it := range s.items[from:] {
		switch {
		case it.kind == wordItem && it.end-it.start <= maxSign:
			words++
		case it.kind == textItem, it.kind == wordItem:
			others += 4
		default:
			others++
		}
	}
	return 5*words > others
}

// join makes one text of the items from the given one on.
func (s *section) join(from int) {
	if from < len(s.items) {
		s.items[from] = item{start: s.items[from].start, end: s.items[len(s.items)-1].end, kind: textItem}
		s.items = s.items[:from+1]
	}
}

// readLead prepares what comes before a block's first game: text, or the rest
// of a game whose position is not known here.
func readLead(s *section, continues bool) {
	if !continues || !s.isMovetext(0) {
		s.join(0)
	}
	for i := range s.items {
		if s.items[i].kind == tagItem {
			s.items[i].kind = textItem
		}
	}
	s.tidy()
}

// isPlainNumber reports whether a move number can be written again from its value.
func isPlainNumber(text []byte) bool {
	if len(text) <= maxNumberSize && text[0] != '0' {
		return true
	}
	_, digits := leadingNumber(text)
	return digits == 1 || digits <= maxNumberSize && text[0] != '0'
}

// leadingNumber reads the digits that text starts with. The value is right for up to 18.
func leadingNumber(text []byte) (value int64, digits int) {
	for ; digits < len(text) && isDigit(text[digits]); digits++ {
		value = 10*value + int64(text[digits]-'0')
	}
	return value, digits
}
