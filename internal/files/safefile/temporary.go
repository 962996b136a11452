package safefile

import (
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// temporaryName is the nth choice of name for target's temporary file. The
// names are predictable so that a later run can resume or remove the file.
func temporaryName(target string, n int) string {
	const longestStem = 200 // most file systems allow a name of 255 bytes
	dir, stem := filepath.Split(target)
	if len(stem) > longestStem {
		hash := fnv.New64a()
		hash.Write([]byte(stem))
		stem = fmt.Sprintf("%s-%016x", strings.ToValidUTF8(stem[:longestStem], ""), hash.Sum64())
	}
	if n > 1 {
		stem += "." + strconv.Itoa(n)
	}
	return dir + stem + ".ccpart"
}

// temporaries returns the names of target's temporary files, from the nth on.
func temporaries(target string, n int) (names []string) {
	for ; exists(temporaryName(target, n)); n++ {
		names = append(names, temporaryName(target, n))
	}
	return names
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

// Temporaries returns the names of the files that would be taken for temporary
// files of target, and so be changed or removed.
func Temporaries(target string) []string { return temporaries(target, 1) }

// openLeftover opens and locks a temporary file of an earlier run. In a shared
// directory the name may be a stranger's link or file, which it refuses.
func openLeftover(name string) (*os.File, error) {
	info, err := os.Lstat(name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || !isPrivatelyOwned(info) {
		return nil, fmt.Errorf("%s is not a temporary file of this user", name)
	}
	return openLocked(name, os.O_RDWR, info)
}
