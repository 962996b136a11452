package mix

// A mixer holds the weights for one phase of one kind: a row for the hint,
// then a row for each context. A context's weight is the sum of two entries of
// its row, chosen by its counter's confidence and by how many of the contexts
// have been seen before.
type mixer []row

type row [confidences + MaxContexts + 1]int32

const (
	// phases is how many sorts of decision within a value are mixed apart.
	phases = 3

	weightShift = 16
	maxWeight   = 1<<18 - 1
	storedShift = 3 // weights are stored in 16 bits

	biasInput  = 64 // stands in for a context that has not been seen
	negligible = 24 // an error, of 65536, that is not worth learning from
)

func (m *Coder) mixer(kind Kind, phase int) mixer {
	i := int(kind)*phases + phase
	if m.mixers[i] == nil {
		m.mixers[i] = m.newMixer(i)
	}
	return m.mixers[i]
}

func (m *Coder) newMixer(i int) mixer {
	x := make(mixer, m.config.Contexts+1)
	if m.trained != "" {
		if stored := m.trained[i*m.config.mixerBytes():]; stored[0] != 0 {
			x.load(stored[1:])
			return x
		}
	}
	for known := range m.n + 1 {
		x[0][known] = 1 << weightShift / int32(1+known/2)
		for i := range m.n {
			x[i+1][confidences+known] = 1 << weightShift / int32(max(known, 1))
		}
	}
	return x
}

// used returns the entries of a row that a mixer of this size can reach.
func (x mixer) used(i int) []int32 { return x[i][:confidences+len(x)] }

func (x mixer) load(stored string) {
	for i := range x {
		for j := range x.used(i) {
			x[i][j] = int32(int16(stored[0])|int16(stored[1])<<8) << storedShift
			stored = stored[2:]
		}
	}
}

// store writes a byte that marks the mixer as trained, then its weights.
func (x mixer) store(dst []byte) {
	dst = append(dst[:0], 1)
	for i := range x {
		for _, w := range x.used(i) {
			dst = append(dst, byte(w>>storedShift), byte(w>>storedShift>>8))
		}
	}
}

func (c Config) mixerBytes() int { return 1 + 2*(c.Contexts+1)*(confidences+c.Contexts+1) }

func (c Config) weightBytes() int {
	if c.Cheap {
		return 0
	}
	return c.Kinds * phases * c.mixerBytes()
}

// nudge takes one step down the gradient of the code length.
func nudge(weight *int32, input, miss int32) {
	*weight = max(-maxWeight, min(maxWeight, *weight+(input*miss+1<<15)>>16))
}
