// Lets the compiler say how it lays out a user's type. This follows the user's source, whose macros
// it must survive: hence the long names.

// Element 0 of an array, or anything else itself. Class 5 is pointers, which arrays decay to.
#define CLMONTE_INNER(x) (*__builtin_choose_expr(__builtin_classify_type(x) == 5, (x), &(x)))
#define CLMONTE_ELEMENT(x) CLMONTE_INNER(CLMONTE_INNER(CLMONTE_INNER(x)))

#define CLMONTE_IS(type, name) __builtin_types_compatible_p(type, name)
#define CLMONTE_HOLDS(type, name)                                                      \
  (CLMONTE_IS(type, name) || CLMONTE_IS(type, name##2) || CLMONTE_IS(type, name##3) || \
   CLMONTE_IS(type, name##4) || CLMONTE_IS(type, name##8) || CLMONTE_IS(type, name##16))

#if CLMONTE_FP64
#define CLMONTE_HOLDS_WIDE_REAL(type) CLMONTE_HOLDS(type, double)
#else
#define CLMONTE_HOLDS_WIDE_REAL(type) (__builtin_classify_type(*(type*)0) == 8 && sizeof(type) == 8)
#endif

// The position in `scalar_sizes` of R/layout.R, or 0.
// clang-format off
#define CLMONTE_SCALAR_CODE(type)                                     \
  (CLMONTE_IS(type, bool)                                       ? 1   \
   : CLMONTE_HOLDS(type, char) || CLMONTE_IS(type, signed char) ? 2   \
   : CLMONTE_HOLDS(type, uchar)                                 ? 3   \
   : CLMONTE_HOLDS(type, short)                                 ? 4   \
   : CLMONTE_HOLDS(type, ushort)                                ? 5   \
   : CLMONTE_HOLDS(type, int)                                   ? 6   \
   : CLMONTE_HOLDS(type, uint)                                  ? 7   \
   : CLMONTE_HOLDS(type, long)                                  ? 8   \
   : CLMONTE_HOLDS(type, ulong)                                 ? 9   \
   : CLMONTE_IS(type, half)                                     ? 10  \
   : CLMONTE_HOLDS(type, float)                                 ? 11  \
   : CLMONTE_HOLDS_WIDE_REAL(type)                              ? 12  \
                                                                : 0)
// clang-format on

// A vector of three values takes the room of four.
#define CLMONTE_IS_TRIPLE(type)                                                       \
  (CLMONTE_IS(type, char3) || CLMONTE_IS(type, uchar3) || CLMONTE_IS(type, short3) || \
   CLMONTE_IS(type, ushort3) || CLMONTE_IS(type, int3) || CLMONTE_IS(type, uint3) ||  \
   CLMONTE_IS(type, long3) || CLMONTE_IS(type, ulong3) || CLMONTE_IS(type, float3) || \
   CLMONTE_IS_WIDE_TRIPLE(type))
#if CLMONTE_FP64
#define CLMONTE_IS_WIDE_TRIPLE(type) CLMONTE_IS(type, double3)
#else
#define CLMONTE_IS_WIDE_TRIPLE(type) 0
#endif

// Gives the name `element` to the type of a field, or of its elements if it is an array.
#define CLMONTE_ENTER(type, field, element) \
  typedef __typeof__(CLMONTE_ELEMENT(((type*)0)->field)) element;

// How many of those elements the field has. Each takes one value of an initialiser without inner
// braces, even if it is a vector.
#define CLMONTE_COUNT(type, field, element) (sizeof(((type*)0)->field) / sizeof(element))

// Appends to `clmonte_facts` what R/layout.R calls a step.
#define CLMONTE_DESCRIBE(offset, count, element)   \
  *clmonte_facts++ = offset;                       \
  *clmonte_facts++ = count;                        \
  *clmonte_facts++ = sizeof(element);              \
  *clmonte_facts++ = CLMONTE_SCALAR_CODE(element); \
  *clmonte_facts++ = CLMONTE_IS_TRIPLE(element);
#define CLMONTE_DESCRIBE_TYPE(type)                                        \
  typedef __typeof__(CLMONTE_ELEMENT(*(__global type*)0)) clmonte_element; \
  CLMONTE_DESCRIBE(0, sizeof(type) / sizeof(clmonte_element), clmonte_element)
#define CLMONTE_DESCRIBE_FIELD(type, field, element) \
  CLMONTE_DESCRIBE(__builtin_offsetof(type, field), CLMONTE_COUNT(type, field, element), element)

// Whether `type` takes more than `known` values, which shows even a field that could pass for
// padding. The `count` CLMONTE_ZEROS are at least two too many, so a filler takes up the slack: the
// last zero then starts a second element, unless the type has room for it.
#define CLMONTE_HAS_OTHER_FIELD(result, type, known, count)                       \
  {                                                                               \
    typedef struct {                                                              \
      char clmonte_filler[count - 1 > (known) ? count - 1 - (known) : 1];         \
      type clmonte_record;                                                        \
    } clmonte_filled;                                                             \
    result = sizeof((clmonte_filled[]){CLMONTE_ZEROS}) == sizeof(clmonte_filled); \
  }
