package compare

import (
	"slices"
	"time"
)

// A timing is how long each direction took, in seconds.
type timing struct{ encode, decode float64 }

// timeBoth runs encode and then decode.
func timeBoth(encode, decode func() error) (t timing, err error) {
	if t.encode, err = fastest(encode); err == nil {
		t.decode, err = fastest(decode)
	}
	return t, err
}

// fastest repeats quick work, whose first run would mostly measure cold caches,
// and returns the least time in seconds.
func fastest(work func() error) (float64, error) {
	const enough, mostRuns = 100 * time.Millisecond, 5
	var times []time.Duration
	for begun := time.Now(); len(times) == 0 || len(times) < mostRuns && time.Since(begun) < enough; {
		start := time.Now()
		if err := work(); err != nil {
			return 0, err
		}
		times = append(times, time.Since(start))
	}
	return max(slices.Min(times), time.Microsecond).Seconds(), nil
}
