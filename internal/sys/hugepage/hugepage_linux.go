package hugepage

import "golang.org/x/sys/unix"

const available = true

func advise(pages []byte) { _ = unix.Madvise(pages, unix.MADV_HUGEPAGE) } // only a hint
