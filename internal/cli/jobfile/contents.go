package jobfile

import (
	"hash/crc32"
	"io"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// blockBytes is how much of a file one pair of checksums covers.
const blockBytes = 1 << 22

// block has two different CRCs, which together miss one change in 2⁶⁴ and, unlike a
// cryptographic hash, keep up with any disk. The names of its fields go into the digest.
type block struct {
	Sum  Checksum
	IEEE uint32
}

func (b *block) Write(data []byte) (int, error) {
	b.IEEE = crc32.Update(b.IEEE, crc32.IEEETable, data)
	return b.Sum.Write(data)
}

// Contents identifies the bytes that are written to it.
type Contents struct{ blocks []block }

// Write never fails.
func (c *Contents) Write(data []byte) (int, error) {
	for rest := data; len(rest) > 0; {
		if len(c.blocks) == 0 || c.blocks[len(c.blocks)-1].Sum.Bytes == blockBytes {
			c.blocks = append(c.blocks, block{})
		}
		last := &c.blocks[len(c.blocks)-1]
		n, _ := last.Write(rest[:min(len(rest), blockBytes-int(last.Sum.Bytes))])
		rest = rest[n:]
	}
	return len(data), nil
}

// Digest is the same however the bytes were cut up.
func (c *Contents) Digest() string { return Digest(c.blocks) }

// ContentsOf reads a whole file on all cores.
func ContentsOf(file io.ReaderAt, size int64) (*Contents, error) {
	c := &Contents{make([]block, (size+blockBytes-1)/blockBytes)}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range c.blocks {
		group.Go(func() error {
			_, err := io.CopyBuffer(&c.blocks[i], io.NewSectionReader(file, int64(i)*blockBytes, blockBytes), make([]byte, 1<<18))
			return err
		})
	}
	return c, group.Wait()
}
