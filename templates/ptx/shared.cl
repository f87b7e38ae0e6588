// To PTX, a local pointer is a 32-bit address.
INLINE uint shared_address(local const uchar *pointer) { return (uint)(size_t)pointer; }
