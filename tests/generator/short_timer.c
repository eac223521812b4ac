/* Preloaded, this makes a timer run a thousand times faster, so that a test need not wait for it.
 */
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

int short_timer(int which, const struct itimerval *value,
                struct itimerval *old) __asm__("setitimer");
int short_timer(int which, const struct itimerval *value, struct itimerval *old)
{
    struct itimerval shorter = {.it_value.tv_usec = value->it_value.tv_sec * 1000};
    return (int)syscall(SYS_setitimer, which, &shorter, old);
}
