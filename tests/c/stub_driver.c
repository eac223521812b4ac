/* Like the toolkit's stub, it answers 34 and fills in nothing. */
int cuDriverGetVersion(void);
int cuDriverGetVersion(void)
{
    return 34;
}
