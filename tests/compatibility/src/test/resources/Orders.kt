import io.github.snowflakeid.SnowflakeId
import io.github.snowflakeid.SnowflakeIds
import java.util.UUID

class Order(@SnowflakeId val id: Long = 0, val note: String = "") {
    val label = "order-$id"

    constructor(cents: Int) : this(note = "$cents")
}

data class Paid(@SnowflakeId val id: Long = 0, @SnowflakeId var code: String? = null)

data class Keyed(@SnowflakeId val key: UUID? = null)

class Body {
    @SnowflakeId val id: Long = 0

    @SnowflakeId lateinit var code: String
}

fun main() {
    SnowflakeIds.verify(Order::class.java, Paid::class.java, Body::class.java)
    println("class ${Order().label} ${Order(id = 42).id} ${Order(cents = 5).id}")
    val paid = Paid()
    println("data $paid ${paid.copy() == paid} ${paid.copy(id = 0).id}")
    val body = Body()
    println("body ${body.id} ${body.code}")
    println("uuid ${Keyed().key?.version()}")
}
