package tags

import "github.com/ccompress/ccompress/internal/format"

// IsBeforeMoves reports whether a format codes the tags of a name, in any letter
// case, in the first pass.
func IsBeforeMoves(version format.Version, name string) bool {
	_, r, _ := classify(version, name)
	return r.beforeMoves()
}

// All yields the names and values of the tags that Coder.BeforeMoves has coded.
// Only those of one name are in the order of the game's text.
func (h *Summary) All(yield func(name, value string) bool) {
	for i, v := range h.values {
		if v != absent && !yield(h.schema.columns[h.schema.before[i]].name.text, v.text) {
			return
		}
	}
}

// IsFull reports whether the game may have MaxTags tags, and so have left some out.
func (h *Summary) IsFull() bool { return h.schema != nil && len(h.schema.columns) == MaxTags }

// EndBeforeMoves follows the last call of BeforeMoves, and frees the memory of
// the first pass.
func (m *Coder) EndBeforeMoves() { m.before = beforePass{} }
