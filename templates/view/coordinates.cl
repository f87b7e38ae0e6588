// The copy engine minds addresses and edges by itself, so a window is only a place in a matrix.
typedef struct {
  place at;
  uint2 matrix;
} window;

INLINE window window_on(const worker *self, region part) { return (window){part.at, part.matrix}; }

INLINE window move_window(window view, place by) {
  return (window){place_add(view.at, by), view.matrix};
}
