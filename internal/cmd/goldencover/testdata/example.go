package example

import (
	"errors"

	"example/format"
)

var (
	used   = func() int { return 1 } // missed: used: func() int
	unused = func() int { return 2 }
)

var coder struct{ recording bool }

func decode(n int, version format.Version, decoding bool) (func() int, error) {
	if version >= format.Later || !decoding {
		encode(n)
	}
	if coder.recording {
		encode(n)
	}
	if version < format.Later {
		n++
	}
	if n < 0 {
		return nil, errors.New("damaged")
	}
	if n > 100 { // missed: decode: if n > 100
		if n > 200 {
			n = 0
		}
	}
	if n > 0 { // missed: decode: unless n > 0
		n--
	}
	switch n { // missed: decode: no case
	case 1:
	case 2:
	case 3: // missed: decode: case 3
	}
	for range n / 10 { // missed: decode: range n / 10
	}
	if n == 1 || n > 5 && isOdd(n) {
		return used, nil
	}
	return nil, nil
}

func isOdd(n int) bool { return n%2 == 1 } // missed: isOdd: call

func encode(n int) {
	if n > 0 {
		unused()
	}
}
