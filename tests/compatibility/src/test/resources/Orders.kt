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

@JvmInline value class LineId(val value: Long)

@JvmInline value class LineCode(val value: String)

@JvmInline value class LineKey(val value: UUID)

@JvmInline value class SelfId(@SnowflakeId val value: Long = 0)

data class PlainId(val value: Long)

open class Line(
    @SnowflakeId val id: LineId = LineId(0),
    @SnowflakeId val boxed: LineId? = null,
    @SnowflakeId(format = "L{id}") val code: LineCode? = null,
    @SnowflakeId val key: LineKey? = null,
    @SnowflakeId val plain: PlainId? = null,
    val parent: LineId? = null,
) {
    @SnowflakeId val extra: Long = 0

    override fun toString() =
        "${id.value} ${boxed?.value} ${code?.value} ${key?.value?.version()} ${plain?.value} $parent" +
            " $extra"
}

open class Empty : Line()

fun main() {
    SnowflakeIds.verify(Order::class.java, Paid::class.java, Body::class.java, Line::class.java)
    println("class ${Order().label} ${Order(id = 42).id} ${Order(cents = 5).id}")
    val paid = Paid()
    println("data $paid ${paid.copy() == paid} ${paid.copy(id = 0).id}")
    val body = Body()
    println("body ${body.id} ${body.code}")
    println("uuid ${Keyed().key?.version()}")
    println("value ${Line()}, ${Line(LineId(42), LineId(43))}")
    println(runCatching { SelfId().value }.exceptionOrNull()?.message?.substringBefore(','))
}
