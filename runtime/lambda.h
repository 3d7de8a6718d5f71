/* What a region that becomes a lambda relies on. It is valid from C++11 on, and the same in every
 * file, so that inline functions which use it have one definition. */

#if defined __cplusplus && !defined FENV_LAMBDA_COPY /* Stands for a variable in a lambda. */
#define FENV_LAMBDA_COPY
extern "C++" {
namespace fenv_outline {
template <class Type, bool = FENV_IS_OBJECT(Type)> struct stand_in {
  typedef Type type;
  static constexpr bool back(Type &to, Type &from) {
    return void(to = from), true;
  }
};
template <class Type> struct stand_in<Type, true> {
  typedef Type &type;
  static constexpr bool back(Type &, Type &) {
    return false;
  }
};
template <class Type> struct stand_in<Type &, false> : stand_in<Type, true> {};
} // namespace fenv_outline
}
#endif

#if defined __cplusplus && !defined FENV_LAMBDA_RESULT /* Takes a lambda's trivial result. */
#define FENV_LAMBDA_RESULT
extern "C++" {
namespace fenv_outline {
#if __cplusplus >= 201402L
#define FENV_SETTER constexpr
#else
#define FENV_SETTER
#endif
template <class Type> constexpr auto store(Type &to, const Type &from, int) -> decltype(to = from) {
  return to = from;
}
template <class Type> void store(Type &to, const Type &from, long) {
  FENV_MEMCPY(static_cast<void *>(&to), &from, sizeof to);
}
template <class Type> union stored {
  static_assert(FENV_IS_PLAIN(Type), "a lambda would copy the result");
  char none;
  Type value;
  constexpr stored() : none() {}
  constexpr stored(Type v, int) : value(v) {}
  FENV_SETTER void set(Type v) {
    ::fenv_outline::store(*this, stored(v, 0), 0);
  }
  constexpr Type get() const {
    return value;
  }
};
template <class Type> union stored<Type &> {
  Type *value;
  FENV_SETTER void set(Type &v) {
    value = FENV_ADDRESS_OF(v);
  }
  constexpr Type &get() const {
    return *value;
  }
};
template <class Type> union stored<Type &&> {
  Type *value;
  FENV_SETTER void set(Type &&v) {
    value = FENV_ADDRESS_OF(v);
  }
  constexpr Type &&get() const {
    return static_cast<Type &&>(*value);
  }
};
} // namespace fenv_outline
}
#endif

#if defined __cplusplus && !defined FENV_LAMBDA_MOVED /* Moves a result out of a lambda. */
#define FENV_LAMBDA_MOVED
extern "C++" {
namespace fenv_outline {
template <class Type> class moved {
  struct box {
    Type value;
    static void *operator new(decltype(sizeof 0), void *place) {
      return place;
    }
  };
  union {
    box held;
  };
  bool is_set;
  void clear() {
    if (is_set)
      held.~box();
    is_set = false;
  }
public:
  moved() : is_set(false) {}
  ~moved() {
    clear();
  }
  void set(Type v) {
    clear();
    new (&held) box{static_cast<Type &&>(v)};
    is_set = true;
  }
  Type get() {
    return static_cast<Type &&>(held.value);
  }
};
} // namespace fenv_outline
}
#endif

#if defined __cplusplus && !defined FENV_NO_TAIL_CALL_AT_END /* After each guard's destructor. */
extern "C++" {
namespace fenv_outline {
struct last_act {
  __attribute__((__always_inline__)) ~last_act() {
    __asm__ __volatile__(""); /* A jump to fesetround can be slow. */
  }
};
} // namespace fenv_outline
}
#define FENV_NO_TAIL_CALL_AT_END ::fenv_outline::last_act fenv_last_act
#endif
