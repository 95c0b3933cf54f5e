package jobfile

import "hash/crc32"

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Checksum is the length and the CRC-32C of what is written to it. Parts and journals store it.
type Checksum struct {
	Bytes int64  `json:"bytes"`
	CRC   uint32 `json:"crc"`
}

// Write never fails.
func (c *Checksum) Write(data []byte) (int, error) {
	c.Bytes += int64(len(data))
	c.CRC = crc32.Update(c.CRC, castagnoli, data)
	return len(data), nil
}

// ChecksumOf is the Checksum of data alone.
func ChecksumOf(data []byte) Checksum {
	return Checksum{int64(len(data)), crc32.Checksum(data, castagnoli)}
}
