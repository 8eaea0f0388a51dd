/** Who pulls each network, how far they have come, and what they could not read. */
package io.rebate.store.pull;
