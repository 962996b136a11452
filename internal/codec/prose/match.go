package prose

// A matcher finds an earlier place where the last symbols occurred, and
// expects what followed them there.
type matcher struct {
	history []symbol
	// Where each hash of the last shortMatch and longMatch symbols ended.
	// The short one finds more, and the long one finds the right copy.
	short, long []uint32
	rolling     uint64 // shifts a symbol out after longMatch steps

	next   uint32 // index in history of the expected symbol
	length uint32 // 0 when there is no match
}

const (
	shortMatch = 6
	longMatch  = 16
	maxLength  = 1 << 16
)

func (m *matcher) expected() symbol { return m.history[m.next] }

// push adds a symbol; bytes are the last eight, itself included.
func (m *matcher) push(s symbol, bytes uint64) {
	if m.length > 0 && m.expected() == s {
		m.next, m.length = m.next+1, min(m.length+1, maxLength)
	} else {
		m.length = 0
	}
	m.history = append(m.history, s)
	m.rolling = m.rolling<<(64/longMatch) + (uint64(s)+1)*golden

	// A long match will soon be found even if most places are passed over.
	if hash := m.rolling * golden; hash>>62 == 0 {
		m.visit(m.long, hash, m.length < longMatch)
	}
	m.visit(m.short, bytes<<(64-8*shortMatch)>>8*golden, m.length == 0)
}

// An entry of a match table is an index in history above a check of the hash,
// which spares most futile reads of history.
const matchCheckBits = 6

// visit enters the present place in a table, and may try the one it replaces.
func (m *matcher) visit(table []uint32, hash uint64, try bool) {
	entry, check := &table[hash>>40&uint64(len(table)-1)], uint32(hash>>32)%(1<<matchCheckBits)
	if try && *entry%(1<<matchCheckBits) == check {
		m.consider(*entry >> matchCheckBits)
	}
	*entry = uint32(len(m.history))<<matchCheckBits | check
}

// consider moves to the match that ends at next, if it is the longer.
func (m *matcher) consider(next uint32) {
	n, end := uint32(0), uint32(len(m.history))
	for n < min(next, 2*longMatch) && m.history[next-1-n] == m.history[end-1-n] {
		n++
	}
	if n > m.length && n > 2 {
		m.next, m.length = next, n
	}
}

// lengthClasses is the range of lengthClass.
const lengthClasses = 16

func (m *matcher) lengthClass() int {
	switch n := int(m.length); {
	case n < 8:
		return n / 2
	case n < 32:
		return 2 + n/4
	default:
		return min(9+n/32, lengthClasses-1)
	}
}
