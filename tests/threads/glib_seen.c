/* Shows ThreadSanitizer what GLib does. Debian's GLib is not instrumented and its locks are bare futexes, so
 * the sanitizer sees neither the order that they give nor any access to its containers. The linker sends our
 * calls of each function named in a WRAP line here (cmake/sanitize.cmake). */
#include <glib.h>
#include <sanitizer/tsan_interface.h>

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses)
void __tsan_read1(void *address);
void __tsan_write1(void *address);

#define WRAP(name, type, ...)                      \
    __typeof__(name) __real_##name, __wrap_##name; \
    type __wrap_##name(__VA_ARGS__)

WRAP(g_mutex_lock, void, GMutex *mutex)
{
    __real_g_mutex_lock(mutex);
    __tsan_acquire(mutex);
}

WRAP(g_mutex_unlock, void, GMutex *mutex)
{
    __tsan_release(mutex);
    __real_g_mutex_unlock(mutex);
}

WRAP(g_once_init_enter, gboolean, volatile void *location)
{
    gboolean is_first = __real_g_once_init_enter(location);
    __tsan_acquire((void *)location);
    return is_first;
}

WRAP(g_once_init_leave, void, volatile void *location, gsize result)
{
    __tsan_release((void *)location);
    __real_g_once_init_leave(location, result);
}

/* Whoever drops the last reference comes after all who dropped one before. A lock that the sanitizer cannot
 * see, and that so orders nothing else, makes one step of saying that and of GLib's count. */
static GMutex counting;
static _Thread_local int counting_depth;

static void begin_drop(void *object)
{
    if (counting_depth++ == 0)
        __real_g_mutex_lock(&counting);
    if (object) {
        __tsan_release(object);
        __tsan_acquire(object);
    }
}

static void end_drop(void)
{
    if (--counting_depth == 0)
        __real_g_mutex_unlock(&counting);
}

#define WRAP_UNREF(name, object_type)     \
    WRAP(name, void, object_type *object) \
    {                                     \
        begin_drop(object);               \
        __real_##name(object);            \
        end_drop();                       \
    }

WRAP_UNREF(g_array_unref, GArray)
WRAP_UNREF(g_bytes_unref, GBytes)
WRAP_UNREF(g_atomic_rc_box_release, void)

WRAP(g_atomic_rc_box_release_full, void, void *box, GDestroyNotify clear)
{
    begin_drop(box);
    __real_g_atomic_rc_box_release_full(box, clear);
    end_drop();
}

/* A use of a container counts as a read or a write of its first byte. */
#define WRAP_USE(name, access, type, arguments, ...) \
    WRAP(name, type, __VA_ARGS__)                    \
    {                                                \
        __tsan_##access##1(it);                      \
        return __real_##name arguments;              \
    }

WRAP_USE(g_hash_table_lookup, read, void *, (it, key), GHashTable *it, const void *key)
WRAP_USE(g_hash_table_contains, read, gboolean, (it, key), GHashTable *it, const void *key)
WRAP_USE(g_hash_table_size, read, guint, (it), GHashTable *it)
WRAP_USE(g_hash_table_iter_init, read, void, (walk, it), GHashTableIter *walk, GHashTable *it)
WRAP_USE(g_hash_table_insert, write, gboolean, (it, key, value), GHashTable *it, void *key, void *value)
WRAP_USE(g_hash_table_add, write, gboolean, (it, key), GHashTable *it, void *key)
WRAP_USE(g_hash_table_remove, write, gboolean, (it, key), GHashTable *it, const void *key)
WRAP_USE(g_hash_table_remove_all, write, void, (it), GHashTable *it)
WRAP_USE(g_array_append_vals, write, GArray *, (it, items, count), GArray *it, const void *items, guint count)
WRAP_USE(g_array_set_size, write, GArray *, (it, count), GArray *it, guint count)
WRAP_USE(g_ptr_array_add, write, void, (it, item), GPtrArray *it, void *item)
WRAP_USE(g_queue_push_tail, write, void, (it, item), GQueue *it, void *item)
WRAP_USE(g_queue_pop_head, write, void *, (it), GQueue *it)
WRAP_USE(g_queue_push_tail_link, write, void, (it, link), GQueue *it, GList *link)
WRAP_USE(g_queue_unlink, write, void, (it, link), GQueue *it, GList *link)
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses)
