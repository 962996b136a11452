package engine

import (
	"bytes"
	"slices"
)

// maxExcerpt has room for Stockfish's five lines about a missing network.
const maxExcerpt = 1 << 10

// An excerpt is the end of what an engine has printed, kept to explain its exit.
type excerpt []byte

func (e *excerpt) Write(p []byte) (int, error) {
	*e = append(*e, p[max(len(p)-maxExcerpt, 0):]...)
	*e = slices.Delete(*e, 0, max(len(*e)-maxExcerpt, 0))
	return len(p), nil
}

// note keeps a line of stdout if it is meant for people.
func (e *excerpt) note(line []byte) {
	w := words(line)
	switch string(w.next()) {
	case "id", "option", "uciok", "readyok", "bestmove":
	case "info":
		if string(w.next()) == "string" {
			e.Write(w)
		}
	default:
		e.Write(line)
	}
}

// quoteOutput quotes an engine on one line, at the end of an error's text.
func quoteOutput(stdout, stderr excerpt) string {
	said := bytes.Join(bytes.Fields(slices.Concat(stdout, stderr)), []byte(" "))
	if len(said) == 0 {
		return ""
	}
	return ", saying: " + printable(said, len(said))
}
