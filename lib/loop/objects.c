/* The reader's state: a cell for each number that an iteration sets, in a variable, a structure or
 * memory; and how the cells of two arms are merged. */
#include "loop/reader.h"
#include "syntax/macro.h"

enum { MAX_STEPS = 10000, MAX_OBJECT_SIZE = 256 };

FoValue *fo_read_refuse(FoReader *reader, FoNode *cause, const char *why) {
  FoCountedLoop *loop = reader->loop;
  const char *helper = reader->frame->helper;
  fo_loop_decline(loop, cause && !helper ? cause : loop->at.origin,
                  helper ? fo_arena_printf(loop->arena, "in '%s', %s", helper, why) : why);
  return loop->no;
}

FoObject fo_read_refuse_object(FoReader *reader, FoNode *cause, const char *why) {
  fo_read_refuse(reader, cause, why);
  return (FoObject){.type = reader->loop->node->type};
}

bool fo_read_goes_on(FoReader *reader) {
  if (++reader->steps > MAX_STEPS)
    fo_value_refuse(reader->loop, "it is too long");
  return !reader->loop->obstacle.rule;
}

void fo_read_quote(FoReader *reader, FoNode *node) {
  FoCountedLoop *loop = reader->loop;
  if (fo_loop_is_in_system_macro(node))
    fo_read_refuse(reader, node, "a macro of the library holds a part of it");
  g_ptr_array_add(loop->relied_on, node);
  g_ptr_array_add(loop->at.mask == loop->yes && !loop->environment.tested ? reader->sure
                                                                          : reader->unsure,
                  node);
}

unsigned fo_cell_new(FoReader *reader, FoValue *initial) {
  g_ptr_array_add(reader->defaults, initial);
  return reader->defaults->len - 1;
}

static FoValue *cell_in(const FoReader *reader, const GPtrArray *cells, unsigned cell) {
  return cell < cells->len && cells->pdata[cell] ? cells->pdata[cell]
                                                 : reader->defaults->pdata[cell];
}

FoValue *fo_cell_get(const FoReader *reader, unsigned cell) {
  return cell_in(reader, reader->cells, cell);
}

void fo_cell_set(FoReader *reader, unsigned cell, FoValue *value) {
  g_ptr_array_set_size(reader->cells, (int)MAX(reader->cells->len, cell + 1));
  reader->cells->pdata[cell] = value;
}

/* Source that is rewritten in place can test the layout of only those members that it names. */
static void check_layout(FoReader *reader) {
  if (reader->loop->facts->config->in_place)
    fo_read_refuse(reader, NULL, "it relies on a layout that may change in another build");
}

FoObject fo_object_new(FoReader *reader, const FoType *type, const char *name) {
  if (type->kind == FO_TYPE_RECORD || fo_type_is_array(type))
    check_layout(reader);
  return (FoObject){type, .local = ++reader->locals, .name = name};
}

FoObject fo_object_part(FoReader *reader, FoObject whole, long long offset, const FoType *type) {
  check_layout(reader);
  whole.type = type;
  whole.address.offset += offset;
  whole.anchor.offset += offset;
  whole.anchor.members = NULL;
  whole.anchor.is_part |=
      offset != 0 || !whole.anchor.node || whole.anchor.form != FO_ANCHOR_POINTEE;
  return whole;
}

/* Whether the loop's own text could name the member. */
static bool is_in_reach(const FoCountedLoop *loop, const FoDecl *field) {
  return !fo_macro_named(loop->facts->unit, fo_decl_name(field)) &&
         (fo_decl_is(field, FO_IS_PUBLIC) ||
          fo_decl_parent(field) == fo_decl_parent(loop->node->tree->root->decl));
}

FoObject fo_object_field(FoReader *reader, FoObject whole, const FoDecl *field) {
  if (!g_ptr_array_find((GPtrArray *)fo_type_fields(whole.type), field, NULL) ||
      fo_decl_offset(field) < 0 || fo_type_is_volatile(fo_decl_type(field)))
    return fo_read_refuse_object(reader, NULL, "it uses a member that is not a plain one");
  FoObject part = fo_object_part(reader, whole, fo_decl_offset(field), fo_decl_type(field));
  const char *members = whole.anchor.is_part ? whole.anchor.members : "";
  part.anchor.is_part = true;
  if (members && whole.anchor.node && is_in_reach(reader->loop, field))
    part.anchor.members =
        fo_arena_printf(reader->loop->arena, "%s.%s", members, fo_decl_name(field));
  if (whole.name)
    part.name = fo_arena_printf(reader->loop->arena, "%s_%s", whole.name, fo_decl_name(field));
  return part;
}

static unsigned local_cell(FoReader *reader, FoObject object) {
  if (object.address.offset < 0 || object.address.offset >= MAX_OBJECT_SIZE)
    fo_read_refuse(reader, NULL, "it uses a large local object");
  void *key = GUINT_TO_POINTER((object.local * MAX_OBJECT_SIZE) + object.address.offset);
  if (!g_hash_table_contains(reader->local_cells, key))
    g_hash_table_insert(reader->local_cells, key, GUINT_TO_POINTER(fo_cell_new(reader, NULL)));
  return GPOINTER_TO_UINT(g_hash_table_lookup(reader->local_cells, key));
}

static FoAccess *access_for(FoReader *reader, FoObject object) {
  FoCountedLoop *loop = reader->loop;
  FO_FOR_EACH (FoAccess, known, loop->accesses)
    if (known->type == object.type->kind && known->address.offset == object.address.offset &&
        fo_affine_is_parallel(&known->address, &object.address))
      return known;
  int size = fo_number_type(object.type->kind).size;
  if (size == 0 || object.anchor.offset % size != 0 || object.address.stride % size != 0)
    fo_read_refuse(reader, NULL, "it uses elements of a type that the tool does not follow");
  FoAccess *access = FO_NEW(loop->arena, FoAccess);
  *access = (FoAccess){object.anchor, object.address, object.type->kind, object.variable,
                       .cell = fo_cell_new(reader, NULL)};
  fo_cell_new(reader, loop->no);
  fo_cell_new(reader, loop->no);
  g_ptr_array_add(loop->accesses, access);
  return access;
}

FoValue *fo_access_load(FoReader *reader, FoAccess *access) {
  FoCountedLoop *loop = reader->loop;
  FoValue *stored = fo_cell_get(reader, access->cell + FO_CELL_STORED);
  FoValue *value = fo_cell_get(reader, access->cell);
  if (stored == loop->yes && value)
    return value;
  /* An iteration in which the flag is up need not come here. */
  if (loop->environment.tested && !access->variable &&
      fo_cell_get(reader, access->cell + FO_CELL_USED) != loop->yes)
    fo_read_refuse(reader, NULL, "it reads a new element after it has tested the flags");
  fo_cell_set(reader, access->cell + FO_CELL_USED, loop->yes);
  access->last_load = ++reader->time;
  bool is_masked = loop->is_stretch ? !access->variable : fo_access_moves(access);
  FoValue *load =
      fo_value_make(loop, (FoValue){FO_VALUE_LOAD, access->type, .number = access->version,
                                    .access = access, .mask = is_masked ? loop->at.mask : NULL});
  return loop->is_stretch ? load : fo_value_select(loop, stored, value, load);
}

/* NULL if it has no value. */
static FoValue *peek(FoReader *reader, FoObject object) {
  if (object.copied_at && object.copied_at != reader->assignments)
    fo_read_refuse(reader, NULL, "it keeps a reference to one of two objects");
  if (reader->loop->obstacle.rule)
    return NULL;
  return object.anchor.node ? fo_access_load(reader, access_for(reader, object))
                            : fo_cell_get(reader, local_cell(reader, object));
}

FoValue *fo_object_load(FoReader *reader, FoObject object) {
  return peek(reader, object) ?: fo_read_refuse(reader, NULL, "it reads what it has not set");
}

/* The automatic array in which the address lies at a known place; or NULL. */
static FoNode *local_array(const FoAffine *address) {
  FoNode *base = address->terms->len == 1 && address->stride == 0
                     ? g_array_index(address->terms, FoTerm, 0).node
                     : NULL;
  FoNode *variable = base ? fo_node_strip(base)->target : NULL;
  return variable && variable->kind == FO_VAR_DECL && variable->type->kind == FO_TYPE_CONSTANT_ARRAY
             ? fo_loop_local_variable(base)
             : NULL;
}

void fo_object_store(FoReader *reader, FoObject object, FoValue *value) {
  FoCountedLoop *loop = reader->loop;
  if (object.copied_at || (!value && object.anchor.node))
    fo_read_refuse(reader, NULL, "it is not known what this stores, or where");
  value = value ? fo_value_convert(loop, value, object.type->kind) : NULL;
  if (loop->obstacle.rule)
    return;
  if (value && !value->name && !(loop->is_stretch && object.anchor.node))
    value->name = object.name;
  if (!object.anchor.node) {
    fo_cell_set(reader, local_cell(reader, object), value);
    return;
  }
  FoAccess *access = access_for(reader, object);
  if (!loop->is_stretch && !access->variable)
    access->variable = local_array(&access->address);
  if (loop->is_stretch)
    fo_read_store_in_order(reader, access, value);
  else if (access->address.is_inner || (!fo_access_moves(access) && !access->variable))
    fo_read_refuse(reader, NULL,
                   access->address.is_inner ? "it holds another loop that stores"
                                            : "each iteration stores to the same place");
  access->first_store = access->first_store ?: ++reader->time;
  fo_cell_set(reader, access->cell, value);
  fo_cell_set(reader, access->cell + FO_CELL_STORED, loop->yes);
  if (!loop->environment.tested)
    fo_cell_set(reader, access->cell + FO_CELL_USED, loop->yes);
}

static bool is_plain_class(const FoType *type) {
  if (!type->unit->is_cxx)
    return true;
  FO_FOR_EACH (FoDecl, assignment, fo_type_methods(type, "operator="))
    if (!fo_decl_is(assignment, FO_IS_DEFAULTED))
      return false;
  return fo_type_is_trivial(type) && fo_type_bases(type)->len == 0;
}

/* Appends an FoObject for each number in the object. */
static void add_numbers(FoReader *reader, FoObject object, GArray *numbers) {
  const FoType *type = object.type;
  if (!fo_read_goes_on(reader))
    return;
  if (fo_number_type(type->kind).scalar) {
    g_array_append_val(numbers, object);
  } else if (type->kind == FO_TYPE_CONSTANT_ARRAY && fo_type_size(type) <= MAX_OBJECT_SIZE) {
    const FoType *element = fo_type_inner(type);
    object.anchor.is_part = true;
    for (long long i = 0; i < fo_type_length(type); i++)
      add_numbers(reader, fo_object_part(reader, object, i * fo_type_size(element), element),
                  numbers);
  } else if (fo_loop_complex_part(type)) {
    for (int i = 0; i < 2; i++)
      add_numbers(reader, fo_complex_part(reader, object, i), numbers);
  } else if (type->kind == FO_TYPE_RECORD && is_plain_class(type)) {
    FO_FOR_EACH (FoDecl, field, fo_type_fields(type))
      add_numbers(reader, fo_object_field(reader, object, field), numbers);
  } else {
    fo_read_refuse(reader, NULL, "it copies something other than a small structure of numbers");
  }
}

GArray *fo_object_numbers(FoReader *reader, FoObject object) {
  GArray *numbers = g_array_new(FALSE, FALSE, sizeof(FoObject));
  add_numbers(reader, object, numbers);
  return numbers;
}

void fo_object_copy(FoReader *reader, FoObject to, FoObject from) {
  if (to.type->kind == FO_TYPE_RECORD ? !fo_type_same(to.type, from.type)
                                      : from.type->kind == FO_TYPE_RECORD)
    fo_read_refuse(reader, NULL, "it converts a structure");
  g_autoptr(GArray) targets = fo_object_numbers(reader, to);
  g_autoptr(GArray) sources = fo_object_numbers(reader, from);
  g_autoptr(GPtrArray) values = g_ptr_array_new();
  for (unsigned i = 0; i < sources->len; i++)
    g_ptr_array_add(values, peek(reader, g_array_index(sources, FoObject, i)));
  for (unsigned i = 0; i < MIN(targets->len, values->len); i++)
    fo_object_store(reader, g_array_index(targets, FoObject, i), values->pdata[i]);
}

void fo_object_clear(FoReader *reader, FoObject object) {
  g_autoptr(GArray) numbers = fo_object_numbers(reader, object);
  for (unsigned i = 0; i < numbers->len; i++) {
    FoObject number = g_array_index(numbers, FoObject, i);
    number.name = NULL;
    fo_object_store(reader, number, fo_value_number(reader->loop, 0, FO_TYPE_INT));
  }
}

void fo_read_skip(FoReader *reader, FoNode *node) {
  bool is_undone = reader->loop->environment.tested;
  FO_FOR_SUBTREE (part, node) {
    FoNode *place = fo_node_is_write(part) ? fo_node_strip(part + 1) : NULL;
    const char *callee = fo_loop_callee(part);
    bool is_known = fo_loop_calls_math(part) || fo_loop_container(part) ||
                    fo_is_one_of(callee, "fegetround fesetround") ||
                    (is_undone && fo_is_one_of(callee, "feclearexcept fetestexcept"));
    if ((part->kind == FO_CALL_EXPR && !is_known) || part->kind == FO_NEW_EXPR ||
        part->kind == FO_DELETE_EXPR || part->kind == FO_UNEXPOSED_EXPR ||
        (part->kind == FO_VAR_DECL && fo_decl_is(part->decl, FO_HAS_ATTRIBUTES)) ||
        (part->kind == FO_CONTINUE_STMT && !is_undone) ||
        (place && !fo_type_is_floating(place->type) && !fo_loop_private_variable(place)))
      fo_read_refuse(reader, part, "its branch may change which elements it uses");
  }
}

static void read_arm(FoReader *reader, FoValue *mask, FoValue *test, FoNode *arm, FoRead *read,
                     const FoObject *target) {
  FoCountedLoop *loop = reader->loop;
  loop->at.mask = fo_value_binary(loop, FO_OP_AND, mask, test);
  if (arm && test != loop->no)
    read(reader, arm, target);
  else if (arm && loop->environment.tested)
    fo_read_skip(reader, arm);
  loop->at.mask = mask;
}

void fo_read_arms(FoReader *reader, FoValue *test, FoNode *yes, FoNode *no, FoRead *read,
                  const FoObject *target) {
  FoCountedLoop *loop = reader->loop;
  if (test->kind == FO_VALUE_NUMBER) {
    read_arm(reader, loop->at.mask, test, yes, read, target);
    read_arm(reader, loop->at.mask, fo_value_not(loop, test), no, read, target);
    return;
  }
  FoValue *mode = loop->at.mode;
  unsigned switches = loop->environment.switches;
  GPtrArray *before = g_ptr_array_copy(reader->cells, NULL, NULL);
  read_arm(reader, loop->at.mask, test, yes, read, target);
  g_autoptr(GPtrArray) after_yes = reader->cells;
  FoValue *mode_after_yes = loop->at.mode;
  unsigned switches_after_yes = loop->environment.switches;
  reader->cells = before;
  loop->at.mode = mode;
  loop->environment.switches = switches;
  read_arm(reader, loop->at.mask, fo_value_not(loop, test), no, read, target);
  for (unsigned i = 0; i < reader->defaults->len; i++)
    fo_cell_set(reader, i,
                fo_value_select(loop, test, cell_in(reader, after_yes, i), fo_cell_get(reader, i)));
  loop->at.mode = loop->at.mode == mode_after_yes ? mode_after_yes : NULL;
  loop->environment.switches = MIN(loop->environment.switches, switches_after_yes);
}
