// An operator's prototype for the graph engine, which a run does not need.

struct __Prototype {
    constexpr __Prototype __next() const { return {}; }
};
#define REG_OP(Operator) constexpr __Prototype __prototype_of_##Operator = __Prototype()
#define INPUT(...) __next()
#define OPTIONAL_INPUT(...) __next()
#define DYNAMIC_INPUT(...) __next()
#define OUTPUT(...) __next()
#define DYNAMIC_OUTPUT(...) __next()
#define ATTR(...) __next()
#define REQUIRED_ATTR(...) __next()
#define DATATYPE(...) __next()
#define OP_END_FACTORY_REG(Operator) __next();
