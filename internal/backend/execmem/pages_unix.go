//go:build unix

package execmem

import "golang.org/x/sys/unix"

func allocate(size int) ([]byte, error) {
	return unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
}

func release(pages []byte) { _ = unix.Munmap(pages) }

func protect(pages []byte, executable bool) error {
	if executable {
		return unix.Mprotect(pages, unix.PROT_READ|unix.PROT_EXEC)
	}
	return unix.Mprotect(pages, unix.PROT_READ|unix.PROT_WRITE)
}
