/* Counts bytes in use against a limit. An account within another also charges that one. */
#pragma once

#include <kedge/object.h>

typedef struct Account Account;

Account *account_new(int64_t limit);
Account *account_new_within(Account *parent);

/* False, with nothing charged, if the limit would be passed. */
bool account_charge(Account *account, int64_t bytes);
void account_refund(Account *account, int64_t bytes);

int64_t account_limit(const Account *account);
int64_t account_available(const Account *account);
int64_t account_peak(const Account *account);
