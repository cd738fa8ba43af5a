/* glibc's <endian.h>, as far as it is used. Windows is always little-endian. */
#ifndef TS_CORE_OS_WINDOWS_ENDIAN_H
#define TS_CORE_OS_WINDOWS_ENDIAN_H

#define BYTE_ORDER __BYTE_ORDER__
#define LITTLE_ENDIAN __ORDER_LITTLE_ENDIAN__
#define le32toh(word) (word)
#define le64toh(word) (word)
#define htole64(word) (word)

#endif
